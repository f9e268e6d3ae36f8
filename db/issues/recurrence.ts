import { DAY_MS, floorTo, HOUR_MS } from "@/lib/base/time";
import { byTime } from "@/lib/issues/periods";
import { earlierBursts, failedFixes, type Recurrence, type Stretch } from "@/lib/issues/recurrence";
import type { Activity, Issue } from "@/lib/issues/types";
import type { TraceFilter } from "@/lib/model/filter";
import { resolveTime } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";
import { readPeriods } from "./periods";

const BY_HOUR_MS = 7 * DAY_MS;
const LOOKBACK_MS = 90 * DAY_MS;

async function readStretches(
  scope: QueryScope,
  issue: Issue,
  from: number,
  to: number,
  bucketMs: number,
): Promise<Stretch[]> {
  const periods = await readPeriods(scope, issue, { from, to, bucketMs, history: true });
  return byTime(periods).map(({ start, ...rate }) => ({ from: start, to: start + bucketMs, ...rate }));
}

/** Bursts are looked for by the hour in the last week, and by the day before that. */
export async function readRecurrence(
  scope: QueryScope,
  filter: TraceFilter,
  issue: Issue,
  activity: Activity[],
): Promise<Recurrence> {
  const dayAgo = (ms: number): number => +floorTo(+scope.now - ms, DAY_MS);
  const window = resolveTime(filter.time, scope.now);
  const parts = await Promise.all([
    +issue.firstSeen < dayAgo(BY_HOUR_MS)
      ? readStretches(scope, issue, dayAgo(LOOKBACK_MS), dayAgo(BY_HOUR_MS), DAY_MS)
      : [],
    readStretches(scope, issue, dayAgo(BY_HOUR_MS), +floorTo(scope.now, HOUR_MS) + HOUR_MS, HOUR_MS),
  ]);
  return { bursts: earlierBursts(parts.flat(), window), fixes: failedFixes(activity) };
}
