import { findFollowedCalls } from "@/db/alerts/call-facts";
import type { RuleRow } from "@/db/alerts/rules";
import type { QueryScope } from "@/db/core/scope";
import { destinationOf, type Move, withMove } from "@/lib/alerts/moves";
import type { Alert } from "@/lib/alerts/schemas/incident";
import { subjectOf } from "@/lib/alerts/scope";
import { judge } from "@/lib/alerts/verdict";
import type { TimeWindow } from "@/lib/base/time";
import type { Meter } from "./meter";

/** A rule and its firing alerts, as they are after the moves. */
interface Followed {
  rule: RuleRow;
  alerts: Alert[];
  moves: Move[];
}

function alertsAfter(rule: RuleRow, alerts: Alert[], { from, to, isMerge }: Move): Alert[] {
  const moved = alerts.find(({ group }) => group === from);
  if (!moved) return alerts;
  const kept = (isMerge && alerts.find(({ group }) => group === to)) || moved;
  const former_groups = [...new Set([...kept.former_groups, ...moved.former_groups, from])];
  return alerts
    .filter((one) => one !== moved && one !== kept)
    .concat({ ...kept, ...subjectOf(rule, to), group: to, former_groups });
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
  for (const { group: from, phase, follows = [] } of following) {
    const isFiring = phase.name === "firing";
    const calls = await findFollowedCalls(scope, follows);
    const to = destinationOf(from, calls, isFiring ? breaches : () => false);
    const mayMove = calls.some(({ group, provisional }) => provisional && group === to);
    const move = { from, to, isMerge: isFiring && to !== from && alerts.some(({ group }) => group === to) };
    groups = withMove(groups, move, mayMove);
    if (to === from) continue;
    alerts = alertsAfter(rule, alerts, move);
    moves = [...moves, move];
  }
  return { rule: { ...rule, groups }, alerts, moves };
}
