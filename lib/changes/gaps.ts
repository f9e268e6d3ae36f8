import { MINUTE_MS } from "@/lib/base/time";
import type { Bucket } from "./buckets";

const LEAST_GAP_MS = 30 * MINUTE_MS;
/** Sparse traffic is full of silences. A gap is one in which this many calls would usually have come. */
const LEAST_MISSED_CALLS = 10;

/** The time between calls that is a gap in the traffic, judged by the buckets from one position up to another. */
export function leastGapMs(buckets: Bucket[], from: number, to: number, calls: number): number {
  const lengthMs = (buckets[to - 1] as Bucket).toMs - (buckets[from] as Bucket).fromMs;
  return Math.max(LEAST_GAP_MS, (LEAST_MISSED_CALLS * lengthMs) / calls);
}

/** The time without calls that ends at a bucket. */
export function silenceBefore(calls: Float64Array, buckets: Bucket[], at: number): Bucket {
  let last = at - 1;
  while (last > 0 && !calls[last]) last--;
  const toMs = (buckets[at] as Bucket).fromMs;
  return { fromMs: buckets[last]?.toMs ?? toMs, toMs };
}
