import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { causesOf, doubtOf, issueFilter } from "@/lib/issues/group";
import type { Past } from "@/lib/issues/transitions";
import type { Issue, Period } from "@/lib/issues/types";
import { denominatorOf, NO_VALUE } from "@/lib/model/filter";
import { proportionOf } from "@/lib/stats/proportion";
import type { QueryScope } from "../core/scope";
import { select } from "../counts/selection";
import { tallyEntries } from "../counts/tally";

const LOOKBACK_MS = 7 * DAY_MS;
const FINE_MS = 5 * MINUTE_MS;
const FINE_FOR_MS = 3 * HOUR_MS;

interface Reading {
  from: number;
  to?: number;
  bucketMs: number;
  history?: boolean;
}

const lookbackStart = ({ now }: QueryScope): number => +floorTo(+now - LOOKBACK_MS, HOUR_MS);

/** No period starts before `from`. */
export async function readPeriods(
  scope: QueryScope,
  issue: Issue,
  { from, to, ...options }: Reading,
): Promise<Period[]> {
  if (to !== undefined && from >= to) return [];
  const time = { from: new Date(from), to: to === undefined ? undefined : new Date(to) };
  const tallies = await tallyEntries(scope, denominatorOf(issueFilter(issue, { time })), {
    by: ["release", "cause", "outcomes"],
    // Steps that went well are not counted, so the traffic is measured by everything that is.
    unit: issue.hasSteps ? ["call", "step", "trace"] : ["call"],
    ...options,
  });
  return tallies.map((tally) => ({
    start: Math.max(from, +tally.bucket),
    release: tally.release ?? NO_VALUE,
    ...proportionOf(causesOf(tally).includes(issue.cause) ? [tally] : [], [tally]),
    doubt: doubtOf(issue, tally),
  }));
}

/** At most a week: by the hour, and by five minutes for the last three hours. */
export async function readRecentPeriods(scope: QueryScope, issue: Issue, since = 0): Promise<Period[]> {
  const from = Math.max(since, lookbackStart(scope));
  const fineFrom = Math.max(from, +floorTo(+scope.now - FINE_FOR_MS, HOUR_MS));
  const parts = await Promise.all([
    readPeriods(scope, issue, { from, to: fineFrom, bucketMs: HOUR_MS, history: true }),
    readPeriods(scope, issue, { from: fineFrom, bucketMs: FINE_MS }),
  ]);
  return parts.flat();
}

/** The same, and by the day before that week. */
export async function readPeriodsSince(scope: QueryScope, issue: Issue, from: number): Promise<Period[]> {
  const parts = await Promise.all([
    readPeriods(scope, issue, { from, to: lookbackStart(scope), bucketMs: DAY_MS }),
    readRecentPeriods(scope, issue, from),
  ]);
  return parts.flat();
}

/** The releases ever seen in the issue's service and environment, the most recently used first. */
export async function listReleases(scope: QueryScope, issue: Issue): Promise<string[]> {
  const { seriesCondition } = await select(scope, { ...denominatorOf(issueFilter(issue)), operation: [] });
  const rows = await scope.db.reader<{ release: string }[]>`
    select release from series s where ${seriesCondition} and release is not null
    group by release order by max(last_used) desc, release desc`;
  return rows.map((row) => row.release);
}

export async function readPast(scope: QueryScope, issue: Issue): Promise<Past> {
  // An issue that has been quiet for a while is judged by the day before it was last seen.
  const lastHourEnd = +floorTo(issue.lastSeen, HOUR_MS) + HOUR_MS;
  const lastDay = {
    from: lastHourEnd - DAY_MS,
    to: Math.min(lastHourEnd, lookbackStart(scope)),
  };
  const [old, recent, ahead, releases] = await Promise.all([
    readPeriods(scope, issue, { ...lastDay, bucketMs: HOUR_MS, history: true }),
    readRecentPeriods(scope, issue),
    readPeriods(scope, issue, { from: +scope.now, bucketMs: FINE_MS }),
    listReleases(scope, issue),
  ]);
  return { history: [...old, ...recent], ahead, releases };
}
