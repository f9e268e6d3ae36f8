import type { Silence } from "./schemas/silence";

/** The silence in force that covers one group of a rule and lasts longest. The group "" asks about the whole rule. */
export function silenceOf(inForce: Silence[], ruleId: string, group = ""): Silence | undefined {
  return inForce
    .filter((silence) => (silence.rule_id ?? ruleId) === ruleId && (silence.group ?? group) === group)
    .sort((a, b) => a.ends_at.localeCompare(b.ends_at))
    .at(-1);
}
