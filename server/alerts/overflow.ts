import type { QueryScope } from "@/db/core/scope";
import { recentlyOverflowed } from "@/db/coverage/overflow";
import { overflowedFields } from "@/lib/alerts/overflow";
import type { Rule, ShownRule } from "@/lib/alerts/schemas/rule";

/** Adds what each rule may be blind to. It is read anew, so a rule that was only just made has it too. */
export async function showRules(scope: QueryScope, rules: Rule[]): Promise<ShownRule[]> {
  const rows = rules.length > 0 ? await recentlyOverflowed(scope) : [];
  return rules.map((rule) => ({ ...rule, overflowed_fields: overflowedFields(rule, rows) }));
}

export async function showRule(scope: QueryScope, rule: Rule): Promise<ShownRule> {
  return { ...rule, overflowed_fields: overflowedFields(rule, await recentlyOverflowed(scope)) };
}
