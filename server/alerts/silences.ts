import { findRule, listRules, trackedGroups } from "@/db/alerts/rules";
import { insertSilence, listSilences } from "@/db/alerts/silences";
import { changeAlerting, type Store } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import { listRenames } from "@/db/counts/renames";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { LONGEST_SILENCE_MINUTES, type Silence, type SilenceBody } from "@/lib/alerts/schemas/silence";
import { hasLostGroups } from "@/lib/alerts/scope";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { plainName } from "@/lib/model/renames";
import { invalidFields } from "../api/problem";
import { checkRoom } from "./checks";
import { createMeter } from "./meter";

const MAX_SILENCES = 500;
const GROUP_DAYS = 7;
const GROUPS_NAMED = 5;

function refuse(field: keyof SilenceBody, message: string): never {
  throw invalidFields([{ field, message }]);
}

function endOf({ minutes, ends_at }: SilenceBody, now: Date): Date {
  if (minutes && ends_at) refuse("ends_at", "Give either minutes or ends_at, not both.");
  if (minutes) return new Date(+now + minutes * MINUTE_MS);
  const end = new Date(ends_at ?? refuse("minutes", "Say how long it lasts, with minutes or ends_at."));
  if (end <= now || +end > +now + LONGEST_SILENCE_MINUTES * MINUTE_MS)
    refuse("ends_at", "Give a time within the next 30 days.");
  return end;
}

/** Those that had calls lately, by their former names too, and those that are firing without any. */
async function groupsOf(scope: QueryScope, rules: Rule[]): Promise<string[]> {
  const window = { from: floorTo(+scope.now - GROUP_DAYS * DAY_MS, HOUR_MS), to: scope.now };
  const meter = createMeter(scope);
  const groups: string[][] = [];
  for (const rule of rules) {
    const metric = rule.metric === "p95_latency" ? "call_count" : rule.metric;
    if (!hasLostGroups(rule, scope.project))
      groups.push([...(await meter.byGroup({ ...rule, metric, window })).keys()]);
    groups.push((await trackedGroups(scope, rule.id)).map(({ group }) => group));
  }
  const names = groups.flat();
  const renames = rules.some(({ group_by }) => group_by === "operation")
    ? await listRenames(scope, names.map(plainName))
    : [];
  return [...new Set([...names, ...renames.map(({ former }) => former)])].sort();
}

/** The group as its sender spells it. A name that matches none would silence nothing, while seeming to. */
async function groupNamed(scope: QueryScope, ruleId: string | null, typed: string): Promise<string> {
  const rules = (await listRules(scope)).filter(({ id, group_by }) => group_by && (ruleId ?? id) === id);
  if (rules.length === 0) refuse("group", ruleId ? "This rule has no groups." : "No rule has groups.");
  const groups = await groupsOf(scope, rules);
  if (groups.includes(typed)) return typed;
  const alike = groups.filter((group) => group.toLowerCase() === typed.toLowerCase());
  if (alike.length > 1) refuse("group", `Say which one: ${alike.slice(0, GROUPS_NAMED).join(", ")}.`);
  const examples = groups.length > 0 ? ` Use one that has, such as: ${groups.slice(0, GROUPS_NAMED).join(", ")}.` : "";
  return alike[0] ?? refuse("group", `"${typed}" has had no calls in the last ${GROUP_DAYS} days.${examples}`);
}

export async function createSilence(scope: QueryScope, body: SilenceBody, author: string | null): Promise<Silence> {
  const { rule_id = null, reason } = body;
  const ends_at = endOf(body, scope.now).toISOString();
  const checkRule = async (store: Store): Promise<void> => {
    if (rule_id !== null && !(await findRule(store, rule_id)))
      refuse("rule_id", "There is no such rule in this project.");
  };
  await checkRule(scope);
  const group = body.group ? await groupNamed(scope, rule_id, body.group) : null;
  return changeAlerting(scope, async (store) => {
    // Again, since it may have been deleted while its groups were read.
    await checkRule(store);
    checkRoom(await listSilences(store), MAX_SILENCES, "silences");
    return insertSilence(store, { rule_id, group, reason, author, ends_at });
  });
}
