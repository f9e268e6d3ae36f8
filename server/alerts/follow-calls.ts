import { operationsOfCalls } from "@/db/alerts/call-facts";
import type { RuleRow } from "@/db/alerts/rules";
import type { QueryScope } from "@/db/core/scope";
import type { TrackedGroup } from "@/lib/alerts/groups";
import type { Alert } from "@/lib/alerts/schemas/incident";
import { subjectOf } from "@/lib/alerts/scope";
import { judge } from "@/lib/alerts/verdict";
import { groupBy } from "@/lib/base/group-by";
import type { TimeWindow } from "@/lib/base/time";
import { NO_VALUE } from "@/lib/model/filter";
import type { Meter } from "./meter";

/** An alert's calls have gone to another operation. */
export interface Move {
  alert: Alert;
  group: string;
  /** That group has an alert already. */
  isTaken: boolean;
}

/** A rule and its firing alerts, as they are after the moves. */
interface Followed {
  rule: RuleRow;
  alerts: Alert[];
  moves: Move[];
}

/** A group under the name that its calls now have: where that breaches the rule, else once most of them have left. */
async function whereNow(
  scope: QueryScope,
  tracked: TrackedGroup,
  breaches: (group: string) => boolean,
): Promise<TrackedGroup> {
  const calls = await operationsOfCalls(scope, tracked.follows ?? []);
  const names = calls.map(({ operation }) => operation ?? NO_VALUE);
  const left = names.filter((name) => name !== tracked.group);
  const byCount = [...groupBy(left, (name) => name)].sort(([, a], [, b]) => b.length - a.length).map(([name]) => name);
  const group = byCount.find(breaches) ?? (2 * left.length > names.length ? byCount[0] : undefined) ?? tracked.group;
  const mayMove = calls.some(({ provisional }, index) => provisional && names[index] === group);
  return { ...tracked, group, follows: mayMove ? tracked.follows : undefined };
}

/** Moves each alert that fired under a provisional operation to the one that its calls have got since. */
export async function followCalls(
  scope: QueryScope,
  meter: Meter,
  window: TimeWindow,
  { rule, alerts, moves }: Followed,
): Promise<Followed> {
  const following = rule.groups.filter(({ follows }) => follows);
  if (following.length === 0) return { rule, alerts, moves };
  // Read before the calls are looked up, so that no group can be seen to breach by calls that are not seen to have moved.
  const measured = await meter.byGroup({ ...rule, window });
  const breaches = (group: string): boolean => {
    const measurement = measured.get(group);
    return measurement !== undefined && judge(rule, measurement) === "bad";
  };
  let { groups } = rule;
  for (const before of following) {
    const alert = alerts.find(({ group }) => group === before.group);
    if (!alert) continue;
    const after = await whereNow(scope, before, breaches);
    const { group } = after;
    const isTaken = alerts.some((other) => other !== alert && other.group === group);
    groups = groups.filter((one) => one !== before && (isTaken || one.group !== group)).concat(isTaken ? [] : after);
    if (group === before.group) continue;
    const moved = isTaken ? [] : { ...alert, ...subjectOf(rule, group), group };
    alerts = alerts.filter((other) => other !== alert).concat(moved);
    moves = [...moves, { alert, group, isTaken }];
  }
  return { rule: { ...rule, groups }, alerts, moves };
}
