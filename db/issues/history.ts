import { canHideFrom } from "@/lib/alerts/totals";
import { HOUR_MS } from "@/lib/base/time";
import { countsByBucket, timelineOf } from "@/lib/charts/timeline";
import { isRatedByRuns, issueFilter, issueRunsFilter } from "@/lib/issues/group";
import type { IssueGroup, IssueHistory } from "@/lib/issues/types";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { retentionStart } from "@/lib/model/project";
import { resolveTime } from "@/lib/model/time-range";
import { isUnknownCall } from "@/lib/model/unknown";
import type { QueryScope } from "../core/scope";
import { tallyEntries } from "../counts/tally";

const MOST_BUCKETS = 60;

/** Reaches past the retention, where only the hourly counts are left. */
export async function issueHistory(scope: QueryScope, within: TraceFilter, issue: IssueGroup): Promise<IssueHistory> {
  const filter = issueFilter(issue, within);
  const window = resolveTime(filter.time, scope.now);
  const isPast = window.from < retentionStart(scope.project, scope.now);
  const timeline = timelineOf(window, MOST_BUCKETS, isPast ? HOUR_MS : 0);
  const options = { bucketMs: timeline.bucketMs, history: true };
  const countRuns = async (runs: TraceFilter): Promise<number[]> =>
    countsByBucket(timeline, await tallyEntries(scope, runs, { ...options, by: [], unit: "run" }));
  const [own, all, runs] = await Promise.all([
    tallyEntries(scope, filter, { ...options, by: ["kind"], unit: ["call", "step"] }),
    tallyEntries(scope, denominatorOf(filter), { ...options, by: ["outcomes"] }),
    isRatedByRuns(issue.cause)
      ? Promise.all([countRuns(issueRunsFilter(issue, within)), countRuns(denominatorOf(filter))])
      : null,
  ]);
  const ofKind = (kind: string): number[] =>
    countsByBucket(
      timeline,
      own.filter((tally) => tally.kind === kind),
    );
  return {
    timeline,
    calls: ofKind("call"),
    steps: ofKind("step"),
    totalCalls: countsByBucket(timeline, all),
    runs: runs?.[0].some(Boolean) ? { own: runs[0], total: runs[1] } : null,
    unknownCalls: countsByBucket(timeline, canHideFrom(filter) ? all.filter(isUnknownCall) : []),
  };
}
