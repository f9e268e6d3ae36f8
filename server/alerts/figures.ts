import { claimIncidentToRefresh, type IncidentRow, saveRefresh } from "@/db/alerts/incidents";
import type { QueryScope } from "@/db/core/scope";
import { tallyEntries } from "@/db/counts/tally";
import { countUsersOfCalls } from "@/db/counts/users";
import { defaultDelaySeconds } from "@/lib/alerts/defaults";
import { countedShare, NO_CALLS, toCounts, valueFrom } from "@/lib/alerts/measurement";
import type { Figures } from "@/lib/alerts/schemas/incident";
import { countedFilter, filtersByEnding } from "@/lib/alerts/scope";
import { HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { timelineOf } from "@/lib/charts/timeline";
import { retentionStart } from "@/lib/model/project";
import { totalOf } from "@/lib/model/rates";
import { reachedUser } from "@/lib/model/reached";
import { unitOf } from "@/lib/model/units";
import { spendOf } from "@/lib/prices/cost";
import { type AlertContext, scopeOf } from "./context";
import { explain } from "./explain";
import { findEnd } from "./extent";
import { measureHistory } from "./history";
import { createMeter } from "./meter";

const CHART_BUCKETS = 72;
/** A resolved incident's figures are made once more after this long, to show the recovery and the late spans. */
const FINAL_AFTER_MS = 10 * MINUTE_MS;
/** While it is young, more calls may tell more about what changed. */
const EXPLAIN_FOR_MS = 30 * MINUTE_MS;
const INCIDENTS_PER_RUN = 5;

async function figuresOf(scope: QueryScope, incident: IncidentRow, window: TimeWindow): Promise<Figures> {
  const filter = { ...countedFilter(incident), time: window };
  const leadMs = Math.max(HOUR_MS / 2, (+window.to - +window.from) / 2);
  const shown = {
    from: new Date(Math.max(0, +window.from - leadMs)),
    to: new Date(Math.min(+scope.now, +window.to + FINAL_AFTER_MS)),
  };
  const { start, bucketMs, length } = timelineOf(shown, CHART_BUCKETS);
  const total = await createMeter(scope).whole(incident, window);
  const { traces, users, sessions, atLeast } = await countUsersOfCalls(scope, filter, ["sessions", "traces"]);
  const usage = await tallyEntries(scope, filter, { by: ["impact"], unit: unitOf(filter) });
  const reached = filtersByEnding(filter) && reachedUser(filter);
  const badRuns = reached && (await tallyEntries(scope, { ...filter, ...reached }, { by: [], unit: "run" }));
  const spend = spendOf(usage);
  const history = await measureHistory(scope, { ...incident, window: { from: start, to: shown.to } }, bucketMs);
  return {
    total,
    traces,
    users,
    sessions,
    at_least: atLeast,
    reached_user: totalOf(usage.filter(({ impact }) => impact === "final")),
    repaired: totalOf(usage.filter(({ impact }) => impact === "repaired")),
    bad_runs: badRuns ? totalOf(badRuns) : undefined,
    cost: spend.usd,
    unpriced_tokens: spend.unpricedTokens,
    ended_at: (await findEnd(scope, incident))?.toISOString(),
    bucket_ms: bucketMs,
    points: Array.from({ length }, (_, index) => {
      const time = +start + index * bucketMs;
      const totals = history.get("")?.get(time) ?? NO_CALLS;
      return {
        time: new Date(time).toISOString(),
        value: valueFrom(incident.metric, totals),
        ...toCounts(countedShare(totals)),
        unknown: totals.hidden,
      };
    }),
  };
}

function nextRefresh({ opened_at, resolved_at }: IncidentRow, now: Date, intervalMs: number): string | null {
  const finalAt = resolved_at ? Date.parse(resolved_at) + FINAL_AFTER_MS : Number.POSITIVE_INFINITY;
  if (+now >= finalAt) return null;
  // Often at first, when people are watching and the window is short.
  const waitMs = Math.min(2 * MINUTE_MS, Math.max(intervalMs, (+now - Date.parse(resolved_at ?? opened_at)) / 5));
  return new Date(Math.min(finalAt, +now + waitMs)).toISOString();
}

function needsExplaining({ explanation, threshold, opened_at, resolved_at }: IncidentRow, now: Date): boolean {
  // The alert that opens an incident brings its first explanation.
  if (!explanation) return threshold === null;
  return explanation.findings.length === 0 && !resolved_at && +now - Date.parse(opened_at) < EXPLAIN_FOR_MS;
}

async function refresh({ settings, log }: AlertContext, scope: QueryScope, incident: IncidentRow): Promise<void> {
  const intervalSeconds = settings.alertIntervalSeconds;
  const { now } = scope;
  const from = new Date(incident.started_at);
  // Its first calls have expired, so counting again would shrink the figures.
  if (incident.figures && from < retentionStart(scope.project, now))
    return saveRefresh(scope, incident, { refresh_at: null });
  // The last moments are left out while spans are still on their way, so that the counts agree with their links.
  const settled = Math.max(Date.parse(incident.opened_at), +now - defaultDelaySeconds(intervalSeconds) * 1000);
  const window = { from, to: new Date(Math.max(+from + 1, +new Date(incident.resolved_at ?? settled))) };
  const figures = await figuresOf(scope, incident, window);
  const explanation = needsExplaining(incident, now) ? await explain(scope, incident, window, log) : undefined;
  await saveRefresh(scope, incident, {
    figures,
    explanation,
    refresh_at: nextRefresh(incident, now, intervalSeconds * 1000),
  });
}

/** Copies what the calls show into the incidents that are due, so that it outlives the calls. */
export async function refreshIncidents(context: AlertContext, now: Date): Promise<void> {
  for (let done = 0; done < INCIDENTS_PER_RUN; done++) {
    const incident = await claimIncidentToRefresh(context.db, now, new Date(+now + MINUTE_MS));
    const scope = incident && (await scopeOf(context, incident.project_id, now));
    if (!incident || !scope) return;
    await refresh(context, scope, incident);
  }
}
