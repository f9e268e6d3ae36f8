import { canHideFrom } from "@/lib/alerts/totals";
import { HOUR_MS } from "@/lib/base/time";
import { countsByBucket, timelineOf, weightsByBucket } from "@/lib/charts/timeline";
import { isRatedByRuns, issueFilter, issueRunsFilter } from "@/lib/issues/group";
import type { IssueGroup, IssueHistory } from "@/lib/issues/types";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { retentionStart } from "@/lib/model/project";
import { resolveTime } from "@/lib/model/time-range";
import { isUnknownCall } from "@/lib/model/unknown";
import { proportionOf } from "@/lib/stats/proportion";
import type { QueryScope } from "../core/scope";
import { type Tally, tallyEntries } from "../counts/tally";

const MOST_BUCKETS = 60;

/** Reaches past the retention, where only the hourly counts are left. */
export async function issueHistory(scope: QueryScope, within: TraceFilter, issue: IssueGroup): Promise<IssueHistory> {
  const filter = issueFilter(issue, within);
  const window = resolveTime(filter.time, scope.now);
  const isPast = window.from < retentionStart(scope.project, scope.now);
  const timeline = timelineOf(window, MOST_BUCKETS, isPast ? HOUR_MS : 0);
  const options = { bucketMs: timeline.bucketMs, history: true };
  const countRuns = (runs: TraceFilter): Promise<Tally<never>[]> =>
    tallyEntries(scope, runs, { ...options, by: [], unit: "run" });
  const [own, all, runs] = await Promise.all([
    tallyEntries(scope, filter, { ...options, by: ["kind"], unit: ["call", "step"] }),
    tallyEntries(scope, denominatorOf(filter), { ...options, by: ["outcomes"] }),
    isRatedByRuns(issue.cause)
      ? Promise.all([countRuns(issueRunsFilter(issue, within)), countRuns(denominatorOf(filter))])
      : null,
  ]);
  const [calls, steps] = [own.filter(({ kind }) => kind === "call"), own.filter(({ kind }) => kind === "step")];
  const unknown = canHideFrom(filter) ? all.filter(isUnknownCall) : [];
  const [ownRuns, allRuns] = runs ?? [[], []];
  return {
    timeline,
    calls: countsByBucket(timeline, calls),
    steps: countsByBucket(timeline, steps),
    totalCalls: countsByBucket(timeline, all),
    runs:
      ownRuns.length > 0 ? { own: countsByBucket(timeline, ownRuns), total: countsByBucket(timeline, allRuns) } : null,
    unknownCalls: countsByBucket(timeline, unknown),
    unknown: proportionOf(unknown, all),
    weighted: {
      calls: weightsByBucket(timeline, calls),
      totalCalls: weightsByBucket(timeline, all),
      unknownCalls: weightsByBucket(timeline, unknown),
      runs: weightsByBucket(timeline, ownRuns),
      totalRuns: weightsByBucket(timeline, allRuns),
    },
  };
}
