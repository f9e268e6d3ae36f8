import { listIncidentAlerts, listRuleAlerts } from "@/db/alerts/alerts";
import { findRule } from "@/db/alerts/rules";
import type { QueryScope } from "@/db/core/scope";
import { type Breach, endOfBreach, firstMinuteOf, type Steps } from "@/lib/alerts/extent";
import { windowOf } from "@/lib/alerts/measurement";
import type { Alert, Incident } from "@/lib/alerts/schemas/incident";
import { watchesAbsence } from "@/lib/alerts/verdict";
import { DAY_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { measureHistory } from "./history";

const EARLIER_ALERTS = 100;

function breachOf({ metric, threshold, at_firing }: Alert, windowMinutes?: number): Breach {
  const { from, to } = windowOf(at_firing);
  const direction = metric === "call_count" && at_firing.count < threshold ? "below" : "above";
  return { metric, direction, threshold, windowMs: windowMinutes ? windowMinutes * MINUTE_MS : +to - +from };
}

async function stepsOf(scope: QueryScope, alert: Alert, window: TimeWindow, stepMs: number): Promise<Steps> {
  return (await measureHistory(scope, { ...alert, window }, stepMs)).get("") ?? new Map();
}

/** When an alert's trouble began, going by its own calls: at most a day back, and after the last such alert ended. */
export async function findStart(scope: QueryScope, alert: Alert): Promise<Date> {
  const window = windowOf(alert.at_firing);
  const breach = breachOf(alert, (await findRule(scope, alert.rule_id))?.window_minutes);
  const previous = (await listRuleAlerts(scope, alert.rule_id, EARLIER_ALERTS)).find(
    ({ filter, fired_at, resolution }) =>
      filter === alert.filter && fired_at < alert.fired_at && resolution !== "rule_changed",
  );
  const earliest = Math.min(+window.from, Math.max(+window.to - DAY_MS, +new Date(previous?.resolved_at ?? 0)));
  const search = async (from: number): Promise<number | null> => {
    const searched = { from: new Date(Math.max(earliest, from)), to: window.to };
    return firstMinuteOf(breach, await stepsOf(scope, alert, searched, MINUTE_MS), searched);
  };
  // Most trouble is new, and a day of latencies is slow to read.
  let minute = await search(+window.from - breach.windowMs);
  if (minute !== null && minute < +window.from + MINUTE_MS) minute = await search(earliest);
  if (minute === null) return window.from;
  if (watchesAbsence(breach)) {
    // Traffic that was never seen did not stop at any time.
    if (minute <= earliest) return window.from;
    return new Date(breach.metric === "silence" ? Math.min(minute, +window.from) : minute);
  }
  const first = { from: new Date(Math.max(earliest, minute)), to: new Date(Math.min(+window.to, minute + MINUTE_MS)) };
  const seconds = await stepsOf(scope, alert, first, 1000);
  return new Date(Math.max(+first.from, Math.min(+first.to - 1000, ...seconds.keys())));
}

/** A rule sees a recovery only once its window has drained, which is up to a window after the trouble stopped. */
export async function findEnd(scope: QueryScope, incident: Incident): Promise<Date | null> {
  if (incident.resolution !== "recovered" || !incident.resolved_at) return null;
  const ends = [];
  for (const alert of await listIncidentAlerts(scope, incident.id)) {
    const breach = breachOf(alert);
    const from = new Date(Math.max(Date.parse(alert.last_breach.from), Date.parse(incident.started_at)));
    const window = { from, to: new Date(Math.max(+from + 1, Date.parse(alert.latest.to))) };
    const end = endOfBreach(breach, await stepsOf(scope, alert, window, MINUTE_MS), MINUTE_MS, window);
    ends.push(end ?? +window.to);
  }
  return ends.length > 0 ? new Date(Math.max(...ends)) : null;
}
