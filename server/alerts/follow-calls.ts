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
  const bad = [...measured].flatMap(([group, measurement]) => (judge(rule, measurement) === "bad" ? group : []));
  let { groups } = rule;
  for (const { group: from, follows = [] } of following) {
    const names = alerts.map(({ group }) => group);
    const alert = alerts.find(({ group }) => group === from);
    const breaching = new Set(alert ? bad : []);
    const calls = await findFollowedCalls(scope, follows);
    const to = destinationOf(from, calls, breaching, names);
    const mayMove = calls.some(({ group, provisional }) => (group === to ? provisional : breaching.has(from)));
    const move = { from, to, isMerge: alert !== undefined && to !== from && names.includes(to) };
    groups = withMove(groups, move, mayMove);
    if (to === from) continue;
    moves = [...moves, move];
    alerts = alerts.filter((other) => other !== alert);
    // Its last reading was of a name that may have had no calls left, which must not make it lapse.
    if (alert && !move.isMerge)
      alerts.push({ ...alert, ...subjectOf(rule, to), group: to, latest: measured.get(to) ?? alert.latest });
  }
  return { rule: { ...rule, groups }, alerts, moves };
}
