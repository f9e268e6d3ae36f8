import { onlyName, type Rename } from "@/lib/model/renames";
import type { Alert } from "./schemas/incident";
import type { Rule } from "./schemas/rule";
import type { Silence } from "./schemas/silence";

/** A silence follows its operation's calls. An operation that several became is covered once all of those are. */
export function withRenamedGroups(inForce: Silence[], renames: Rename[]): Silence[] {
  return inForce.map((silence) => {
    const { group, rule_id } = silence;
    const heirs = renames.flatMap(({ former, current }) => (former === group ? current : []));
    if (group === null || heirs.length === 0) return silence;
    const isSilenced = (name: string): boolean =>
      inForce.some((other) => other.group === name && (other.rule_id ?? rule_id) === rule_id);
    const covered = heirs.filter((heir) =>
      renames.every(({ former, current }) => current !== heir || isSilenced(former)),
    );
    return { ...silence, renamed_groups: [onlyName(group), ...covered] };
  });
}

/** The silence in force that covers one group of a rule and lasts longest. The group "" asks about the whole rule. */
export function silenceOf(inForce: Silence[], ruleId: string, group = ""): Silence | undefined {
  return inForce
    .filter((silence) => (silence.rule_id ?? ruleId) === ruleId)
    .filter((silence) => (silence.group ?? group) === group || silence.renamed_groups?.includes(group))
    .sort((a, b) => a.ends_at.localeCompare(b.ends_at))
    .at(-1);
}

/** An alert that was silenced stays so when it follows its calls to another operation. A later one is another's. */
export function silenceOfAlert(inForce: Silence[], alert: Alert): Silence | undefined {
  const { rule_id, group, former_groups, fired_at } = alert;
  const since = inForce.filter(({ created_at }) => Date.parse(created_at) >= Date.parse(fired_at));
  return (
    silenceOf(inForce, rule_id, group) ?? former_groups.map((name) => silenceOf(since, rule_id, name)).find(Boolean)
  );
}

/** What a rule shows: the silence of all of it, and those of single groups. */
export function silencesOn(inForce: Silence[], { id, group_by }: Pick<Rule, "id" | "group_by">): Silence[] {
  const groups = group_by ? inForce.flatMap(({ group }) => group ?? []) : [];
  return [...new Set(["", ...groups].flatMap((group) => silenceOf(inForce, id, group) ?? []))];
}

/** A silence of every rule and group also holds back the news of issues. */
export function silencesProject(inForce: Silence[]): boolean {
  return inForce.some(({ rule_id, group }) => rule_id === null && group === null);
}
