import { HOUR_MS } from "@/lib/base/time";
import { countsByBucket, timelineOf } from "@/lib/charts/timeline";
import type { IssueHistory } from "@/lib/issues/types";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { retentionStart } from "@/lib/model/project";
import { countOutcomes } from "@/lib/model/rates";
import { resolveTime } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";
import { tallyEntries } from "../counts/tally";

const MOST_BUCKETS = 60;

/** Reaches past the retention, where only the hourly counts are left. */
export async function issueHistory(scope: QueryScope, filter: TraceFilter): Promise<IssueHistory> {
  const window = resolveTime(filter.time, scope.now);
  const isPast = window.from < retentionStart(scope.project, scope.now);
  const timeline = timelineOf(window, MOST_BUCKETS, isPast ? HOUR_MS : 0);
  const options = { bucketMs: timeline.bucketMs, history: true };
  const [own, all] = await Promise.all([
    tallyEntries(scope, filter, { ...options, by: ["kind"], unit: ["call", "step"] }),
    tallyEntries(scope, denominatorOf(filter), { ...options, by: ["outcomes"] }),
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
    notReported: countOutcomes(all).not_reported,
  };
}
