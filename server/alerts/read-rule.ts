import type { RuleRow } from "@/db/alerts/rules";
import { type Downtimes, uptimeBefore } from "@/lib/alerts/downtime";
import type { Reading, TrackedGroup } from "@/lib/alerts/groups";
import { toMeasurement, windowOf } from "@/lib/alerts/measurement";
import type { Alert } from "@/lib/alerts/schemas/incident";
import type { Measurement } from "@/lib/alerts/schemas/rule";
import { countedFilter, scopeQuery, subjectOf } from "@/lib/alerts/scope";
import { type Inquiry, isBackToUsual, isUnusual } from "@/lib/alerts/unusual";
import { judge, judgeRecovery, type RuleVerdict, watchesAbsence } from "@/lib/alerts/verdict";
import { DAY_MS, floorTo, HOUR_MS, type TimeWindow } from "@/lib/base/time";
import { plainName } from "@/lib/model/renames";
import type { Meter, Question } from "./meter";

/** A group with no calls leaves no count, so a rule that watches for that looks for the groups of the day before. */
function groupsExpected(rule: RuleRow, { from }: TimeWindow, downtimes: Downtimes): Question | null {
  if (!rule.group_by || !watchesAbsence(rule)) return null;
  return { ...rule, window: { from: floorTo(uptimeBefore(downtimes, +from, DAY_MS), HOUR_MS), to: from } };
}

/** What reading the rule is sure to ask. */
export function questionsOf(rule: RuleRow, window: TimeWindow, downtimes: Downtimes): Question[] {
  return [{ ...rule, window }, groupsExpected(rule, window, downtimes) ?? []].flat();
}

/** Calls that can show health, which are known now and were not when `then` was measured. Late arrivals count. */
async function callsSince(meter: Meter, alert: Alert, then: Measurement, to: Date): Promise<number> {
  const subject = { metric: "call_count" as const, filter: scopeQuery(countedFilter(alert)) };
  const window = { from: new Date(then.from), to: new Date(Math.max(+to, Date.parse(then.to))) };
  return (await meter.whole(subject, window)).evidence_calls - then.evidence_calls;
}

async function readRecovery(meter: Meter, rule: RuleRow, alert: Alert, measurement: Measurement): Promise<RuleVerdict> {
  if (watchesAbsence(rule)) return "good";
  const to = new Date(measurement.to);
  const sinceLastBreach = await callsSince(meter, alert, alert.last_breach, to);
  const sinceFiring = sinceLastBreach > 0 ? 0 : await callsSince(meter, alert, alert.at_firing, to);
  return judgeRecovery(rule, alert.at_firing, measurement, { sinceLastBreach, sinceFiring });
}

/** The verdict on a breach, for a rule that fires only on what is unusual. */
async function readUnusual(
  meter: Meter,
  rule: RuleRow,
  group: string,
  measurement: Measurement,
  downtimes: Downtimes,
  alert?: Alert,
): Promise<RuleVerdict> {
  async function answer(inquiry: Inquiry<boolean>): Promise<boolean> {
    let step = inquiry.next();
    while (!step.done) step = inquiry.next(await meter.whole(subjectOf(rule, group), step.value));
    return step.value;
  }
  if (alert) return (await answer(isBackToUsual(rule, windowOf(alert.at_firing), measurement))) ? "good" : "bad";
  const countsFrom = rule.groups.find((one) => one.group === group)?.countsFrom;
  return (await answer(isUnusual(rule, windowOf(measurement), measurement, downtimes, countsFrom))) ? "bad" : "unknown";
}

/** For a group that was resolved by hand less than a window ago. */
async function readSince(meter: Meter, rule: RuleRow, group: string, { from, to }: TimeWindow): Promise<Reading> {
  if (from >= to || watchesAbsence(rule)) return { group, verdict: "unknown", measurement: null };
  const measurement = await meter.whole(subjectOf(rule, group), { from, to });
  return { group, verdict: judge(rule, measurement), measurement };
}

/** A verdict on each group that has calls, is expected to, or is being tracked. */
export async function readRule(
  meter: Meter,
  rule: RuleRow,
  window: TimeWindow,
  downtimes: Downtimes,
  firing: Alert[],
): Promise<Reading[]> {
  const measured = await meter.byGroup({ ...rule, window });
  const expected = groupsExpected(rule, window, downtimes);
  const byName = rule.group_by === "operation";
  const seen = rule.group_by ? [...(expected ? await meter.byGroup(expected) : measured).keys()] : [""];
  // Calls that go on under a new name are not absent, and a group under a former name is measured by them.
  const present = expected && byName ? seen.map(plainName) : seen;
  const tracked = new Map<string, TrackedGroup>(rule.groups.map((one) => [one.group, one]));
  const readings: Reading[] = [];
  for (const group of new Set([...present, ...tracked.keys()])) {
    const countsFrom = tracked.get(group)?.countsFrom ?? 0;
    const measurement =
      measured.get(group) ??
      (byName ? await meter.whole(subjectOf(rule, group), window) : toMeasurement(rule.metric, window));
    const reading: Reading =
      countsFrom > +window.from
        ? await readSince(meter, rule, group, { from: new Date(countsFrom), to: window.to })
        : { group, verdict: judge(rule, measurement), measurement };
    const alert = firing.find((one) => one.group === group);
    // A group that is no longer expected has been retired, and would be missed for ever.
    if (alert && expected && measurement.calls === 0 && !present.includes(group)) reading.verdict = "lapsed";
    if (rule.only_if_unusual && reading.verdict === "bad" && reading.measurement)
      reading.verdict = await readUnusual(meter, rule, group, reading.measurement, downtimes, alert);
    const claimsRecovery = alert && reading.verdict === "good" && reading.measurement;
    if (claimsRecovery) reading.verdict = await readRecovery(meter, rule, alert, claimsRecovery);
    readings.push(reading);
  }
  return readings;
}
