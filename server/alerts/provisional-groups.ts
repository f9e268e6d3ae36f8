// While a run goes on, its calls are counted under the name of a span such as `chat gpt-4o`. That is a group like any
// other, so one fault would page under it and again under the name that the run gets in the end.
import { firstProvisionalCalls } from "@/db/alerts/call-facts";
import type { RuleRow } from "@/db/alerts/rules";
import type { QueryScope } from "@/db/core/scope";
import { type Tally, tallyEntries } from "@/db/counts/tally";
import type { FollowedCall, Reading, TrackedGroup } from "@/lib/alerts/groups";
import type { Alert } from "@/lib/alerts/schemas/incident";
import { countedFilter, countedUnit, subjectOf } from "@/lib/alerts/scope";
import { watchesAbsence } from "@/lib/alerts/verdict";
import { groupBy } from "@/lib/base/group-by";
import { HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { totalOf } from "@/lib/model/rates";
import { populationOf } from "@/lib/model/units";

/** Most runs end within this time, and their own operation then fires. */
const WAIT_FOR_NAME_MS = 2 * MINUTE_MS;
/** Beside an alert of its service, it is probably that one's fault. If it is not, it must fire while its calls still count. */
const WAIT_BESIDE_ALERT_MS = 4 * MINUTE_MS;
const RUNS_FOLLOWED = 50;

type Calls = Tally<"operation" | "service" | "provisional">[];

async function callsByGroup(scope: QueryScope, filter: TraceFilter): Promise<(group: string) => Calls> {
  const tallies = await tallyEntries(scope, filter, { by: ["operation", "service", "provisional"] });
  const groups = groupBy(tallies, ({ operation }) => operation ?? NO_VALUE);
  return (group) => groups.get(group) ?? [];
}

function provisionalShare(calls: Calls): number {
  return totalOf(calls.filter(({ provisional }) => provisional)) / Math.max(1, totalOf(calls));
}

function firesFor({ phase, follows = [] }: TrackedGroup, calls: FollowedCall[]): boolean {
  const followed = new Set(follows.map(({ traceId }) => traceId));
  return phase.name === "firing" && calls.length > 0 && calls.every(({ traceId }) => followed.has(traceId));
}

/**
 * A breach under a provisional operation fires only once one of its calls has waited for its name in vain. It does not
 * while an alert fires for the very same runs, and it keeps that alert from lapsing.
 */
export async function holdProvisionalGroups(
  scope: QueryScope,
  rule: RuleRow,
  window: TimeWindow,
  intervalMs: number,
  firing: Alert[],
  readings: Reading[],
): Promise<Reading[]> {
  if (rule.group_by !== "operation" || watchesAbsence(rule) || countedUnit(rule) === "run") return readings;
  const names = firing.map(({ group }) => group);
  const news = readings.filter(({ group, verdict }) => verdict === "bad" && !names.includes(group));
  if (news.length === 0) return readings;
  const filter = { ...countedFilter(rule), time: window };
  const counted = await callsByGroup(scope, filter);
  const isProvisional = (group: string): boolean => provisionalShare(counted(group)) > 1 / 2;
  const doubted = news.filter(({ group }) => isProvisional(group));
  if (doubted.length === 0) return readings;

  // Where roots are never sent, the name is provisional for 5 minutes and then stays.
  const lastHour = { from: new Date(+window.to - HOUR_MS), to: window.to };
  const recent = await callsByGroup(scope, { ...populationOf(filter), time: lastHour });
  const servicesOf = (group: string): (string | null)[] => counted(group).map(({ service }) => service);
  const named = news.map(({ group }) => group).filter((group) => !isProvisional(group));
  const alerted = new Set([...names, ...named].flatMap(servicesOf));

  // An evaluation must come between the end of the wait and the moment at which the calls leave the window.
  const longestWaitMs = +window.to - +window.from - Math.max(MINUTE_MS, 2 * intervalMs);

  const reviewed = new Map<string, Partial<Reading>>();
  for (const { group } of doubted.sort((a, b) => totalOf(counted(b.group)) - totalOf(counted(a.group)))) {
    const stays = provisionalShare(recent(group)) < 1 / 3;
    const own = { ...countedFilter(subjectOf(rule, group)), time: window };
    const calls = await firstProvisionalCalls(scope, own, RUNS_FOLLOWED);
    const owner = stays ? undefined : rule.groups.find((tracked) => firesFor(tracked, calls));
    if (owner) {
      reviewed.set(group, { isHeld: true });
      const hasLapsed = readings.some((one) => one.group === owner.group && one.verdict === "lapsed");
      if (hasLapsed) reviewed.set(owner.group, { verdict: "unknown" });
      continue;
    }
    const waitMs = servicesOf(group).every((service) => alerted.has(service)) ? WAIT_BESIDE_ALERT_MS : WAIT_FOR_NAME_MS;
    const waitedSince = +window.to - Math.min(waitMs, longestWaitMs);
    const isHeld = !stays && !calls.some(({ end }) => +end <= waitedSince);
    if (!isHeld) for (const service of servicesOf(group)) alerted.add(service);
    reviewed.set(group, { isHeld, follows: calls.map(({ end: _, ...call }) => call) });
  }
  return readings.map((reading) => ({ ...reading, ...reviewed.get(reading.group) }));
}
