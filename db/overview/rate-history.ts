import { countsByBucket, type Timeline, timelineOf } from "@/lib/charts/timeline";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { resolveTime } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";
import { tallyCalls } from "../counts/tally";

export interface RateHistory {
  timeline: Timeline;
  /** For each bucket, the calls that pass every filter except those on how they ended. */
  calls: number[];
  /** For each bucket, the calls that pass the whole filter. */
  counts: number[];
}

export async function rateHistory(scope: QueryScope, filter: TraceFilter, maxBuckets = 60): Promise<RateHistory> {
  const timeline = timelineOf(resolveTime(filter.time, scope.now), maxBuckets);
  const count = async (calls: TraceFilter): Promise<number[]> =>
    countsByBucket(timeline, await tallyCalls(scope, calls, { by: [], bucketMs: timeline.bucketMs }));
  const [calls, counts] = await Promise.all([count(denominatorOf(filter)), count(filter)]);
  return { timeline, calls, counts };
}
