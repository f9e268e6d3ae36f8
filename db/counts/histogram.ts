import { floorTo } from "@/lib/base/time";
import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import { bucketMsFor, resolveTime } from "@/lib/model/time-range";
import type { Histogram, HistogramBucket } from "@/lib/model/types";
import { worstOutcome } from "@/lib/outcome/bits";
import type { QueryScope } from "../core/scope";
import { tallyEntries } from "./tally";

/** What a filter matches, over time: runs if it names an ending, and otherwise calls. */
export async function readHistogram(scope: QueryScope, filter: TraceFilter, maxBuckets: number): Promise<Histogram> {
  const unit = filtersRuns(filter) ? "run" : "call";
  const window = resolveTime(filter.time, scope.now);
  const bucketMs = bucketMsFor(window, maxBuckets);
  const first = +floorTo(window.from, bucketMs);
  const buckets = Array.from(
    { length: Math.ceil((+window.to - first) / bucketMs) },
    (_, index): HistogramBucket => ({ start: new Date(first + index * bucketMs), count: 0, parts: {} }),
  );
  for (const tally of await tallyEntries(scope, filter, { by: ["outcomes", "ending"], unit, bucketMs })) {
    // Spans from a clock that runs ahead go in the last bucket, so that the bars add up to the list's count.
    const bucket = buckets[Math.min((+tally.bucket - first) / bucketMs, buckets.length - 1)];
    if (!bucket) continue;
    const part = tally.ending ?? worstOutcome(tally.outcomes);
    bucket.count += tally.count;
    bucket.parts[part] = (bucket.parts[part] ?? 0) + tally.count;
  }
  return { unit, bucketMs, buckets };
}
