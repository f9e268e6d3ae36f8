import type { RuleRow } from "@/db/alerts/rules";
import type { QueryScope } from "@/db/core/scope";
import { listRenames } from "@/db/counts/renames";
import { tallyEntries } from "@/db/counts/tally";
import { type Downtimes, downtimeIn, isInterrupted, stretched } from "@/lib/alerts/downtime";
import type { GroupStep, Reading } from "@/lib/alerts/groups";
import { ENDING_COLUMNS, windowOf } from "@/lib/alerts/measurement";
import { type CallsWithCause, callerFilter } from "@/lib/alerts/relate";
import type { Alert } from "@/lib/alerts/schemas/incident";
import type { Measurement } from "@/lib/alerts/schemas/rule";
import { countedFilter, subjectOf } from "@/lib/alerts/scope";
import { isDrained, watchesAbsence } from "@/lib/alerts/verdict";
import { ORIGIN_KEYS } from "@/lib/model/dimensions";
import { caughtUpNames } from "@/lib/model/own-dimensions";
import { onlyName } from "@/lib/model/renames";
import { callsBehind } from "@/lib/model/units";
import type { CauseKey } from "@/lib/outcome/names";
import type { Meter } from "./meter";
import type { AlertStep } from "./transitions";

// What a group's own window cannot tell, and the rest of the project can.

/** Ingest is alive, and has not only just come back. */
async function isProjectBusy(meter: Meter, measurement: Measurement): Promise<boolean> {
  const { from, to } = windowOf(measurement);
  const middle = new Date((+from + +to) / 2);
  const hasCalls = async (from: Date, to: Date): Promise<boolean> =>
    (await meter.whole({ metric: "call_count", filter: "" }, { from, to })).calls > 0;
  return (await hasCalls(middle, to)) && (measurement.calls === 0 || hasCalls(from, middle));
}

/** An alert that has lost its traffic ends once that is not for dead ingest, or else when a new burst needs its place. */
export function markLapses(
  meter: Meter,
  rule: RuleRow,
  firing: Alert[],
  downtimes: Downtimes,
  readings: Reading[],
): Promise<Reading[]> {
  /** Downtime drains a window too, so only uptime counts. */
  async function drained(alert: Alert, then: Measurement): Promise<boolean> {
    const window = windowOf(then);
    const sinceBreach = { from: new Date(alert.last_breach.to), to: window.to };
    const sinceBreachMs = +sinceBreach.to - +sinceBreach.from - downtimeIn(downtimes, sinceBreach);
    if (!isDrained(rule, alert.at_firing, then, sinceBreachMs)) return false;
    if (downtimeIn(downtimes, window) === 0) return true;
    const whole = await meter.whole(subjectOf(rule, alert.group), stretched(downtimes, window));
    return isDrained(rule, alert.at_firing, whole, sinceBreachMs);
  }
  async function hasLapsed({ group, verdict, measurement }: Reading): Promise<boolean> {
    const alert = firing.find((one) => one.group === group);
    if (!alert || !measurement) return false;
    if (verdict === "bad") return !isInterrupted(downtimes, new Date(alert.latest.to)) && drained(alert, alert.latest);
    return verdict !== "downtime" && (await drained(alert, measurement)) && isProjectBusy(meter, measurement);
  }
  return Promise.all(readings.map(async (one) => ((await hasLapsed(one)) ? { ...one, verdict: "lapsed" } : one)));
}

/** An alert from before its operation was renamed still counts those calls, so their new names wait for its end. */
export async function holdRenamedGroups(
  scope: QueryScope,
  rule: RuleRow,
  firing: Alert[],
  readings: Reading[],
): Promise<Reading[]> {
  const names = firing.map(({ group }) => group);
  const isNews = ({ group, verdict }: Reading): boolean => verdict === "bad" && !names.includes(group);
  if (rule.group_by !== "operation" || watchesAbsence(rule) || !readings.some(isNews)) return readings;
  const covered = (await listRenames(scope, names))
    .filter(({ former }) => names.includes(former))
    .flatMap(({ former, current }) => [current, onlyName(current), onlyName(former)]);
  return readings.map((one) => (isNews(one) && covered.includes(one.group) ? { ...one, verdict: "unknown" } : one));
}

/** Adds what finds its incident to each step that fires. Without it the filters decide, so a failed query delays no alert. */
export function withCallsOfCause(scope: QueryScope, rule: RuleRow, steps: GroupStep[]): Promise<AlertStep[]> {
  const tallies = new Map<CauseKey, Promise<CallsWithCause>>();
  function callsOf(cause: CauseKey, measurement: Measurement): Promise<CallsWithCause> {
    const calls = callsBehind({ ...countedFilter(rule), time: windowOf(measurement) });
    const own = caughtUpNames(scope.project);
    const filter = { ...callerFilter(calls, own), cause: [cause], time: calls.time, at: calls.at };
    const by = [...ENDING_COLUMNS, ...ORIGIN_KEYS, "former_operation" as const, ...own];
    const tally = tallies.get(cause) ?? tallyEntries(scope, filter, { by, asFiled: true }).catch(() => []);
    tallies.set(cause, tally);
    return tally;
  }
  return Promise.all(
    steps.map(async (step) =>
      step.event === "fired" && step.measurement?.cause
        ? { ...step, callsWithCause: await callsOf(step.measurement.cause, step.measurement) }
        : step,
    ),
  );
}
