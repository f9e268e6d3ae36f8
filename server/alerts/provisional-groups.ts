// While a run goes on, its calls are counted under the name of a span such as `chat gpt-4o`. That is a group like any
// other, so one fault would page under it and again under the name that the run gets in the end.
import { firstProvisionalCalls } from "@/db/alerts/call-facts";
import type { RuleRow } from "@/db/alerts/rules";
import type { QueryScope } from "@/db/core/scope";
import { type Tally, tallyEntries } from "@/db/counts/tally";
import type { Reading } from "@/lib/alerts/groups";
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

/**
 * A breach under a provisional operation fires only once one of its calls has waited for its name in vain, and only while
 * no other group of the rule speaks for its service.
 */
export async function holdProvisionalGroups(
  scope: QueryScope,
  rule: RuleRow,
  window: TimeWindow,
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
  const stays = (group: string): boolean => isProvisional(group) && provisionalShare(recent(group)) < 1 / 3;
  const servicesOf = (group: string): (string | null)[] => counted(group).map(({ service }) => service);
  const named = news.map(({ group }) => group).filter((group) => !isProvisional(group));
  const handled = rule.groups.flatMap(({ group, countsFrom }) => (countsFrom ? group : []));
  const spokenFor = new Set([...names, ...named, ...handled].filter((group) => !stays(group)).flatMap(servicesOf));
  const waitedSince = +window.to - Math.min(WAIT_FOR_NAME_MS, (+window.to - +window.from) / 2);

  const reviewed = new Map<Reading, Reading>();
  for (const reading of doubted.sort((a, b) => totalOf(counted(b.group)) - totalOf(counted(a.group)))) {
    const { group } = reading;
    const isCovered = !stays(group) && servicesOf(group).every((service) => spokenFor.has(service));
    const own = { ...countedFilter(subjectOf(rule, group)), time: window };
    const calls = isCovered ? [] : await firstProvisionalCalls(scope, own, RUNS_FOLLOWED);
    const isHeld = !stays(group) && !calls.some(({ end }) => +end <= waitedSince);
    if (!isHeld && !stays(group)) for (const service of servicesOf(group)) spokenFor.add(service);
    reviewed.set(reading, { ...reading, isHeld, follows: calls.map(({ traceId, spanId }) => ({ traceId, spanId })) });
  }
  return readings.map((reading) => reviewed.get(reading) ?? reading);
}
