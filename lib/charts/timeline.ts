import { floorTo, type TimeWindow } from "@/lib/base/time";
import { bucketMsFor } from "@/lib/model/time-range";
import { isBlind } from "@/lib/model/unknown";
import { type Counted, isSampled, weightOf } from "@/lib/stats/weights";

/** A window cut into equal buckets that are aligned to UTC, so the outer two may reach past it. */
export interface Timeline {
  window: TimeWindow;
  /** When the first bucket starts. */
  start: Date;
  bucketMs: number;
  length: number;
}

export function timelineOf(window: TimeWindow, maxBuckets: number, leastBucketMs = 0): Timeline {
  const bucketMs = Math.max(bucketMsFor(window, maxBuckets), leastBucketMs);
  const start = floorTo(window.from, bucketMs);
  return { window, start, bucketMs, length: Math.ceil((+window.to - +start) / bucketMs) };
}

/** One total for every bucket. Calls from a clock that runs ahead go in the last, as they do in the list. */
export function countsByBucket(
  { start, bucketMs, length }: Timeline,
  tallies: readonly { bucket: Date; count: number }[],
): number[] {
  const counts = new Array<number>(length).fill(0);
  for (const { bucket, count } of tallies) {
    const index = Math.min(Math.floor((bucket.getTime() - start.getTime()) / bucketMs), length - 1);
    if (index >= 0) counts[index] = (counts[index] ?? 0) + count;
  }
  return counts;
}

/** The same before sampling. Undefined where none was sampled, so that a page carries nothing twice. */
export function weightsByBucket(
  timeline: Timeline,
  tallies: readonly (Counted & { bucket: Date })[],
): number[] | undefined {
  if (!isSampled(tallies)) return undefined;
  return countsByBucket(
    timeline,
    tallies.map((tally) => ({ bucket: tally.bucket, count: weightOf(tally) })),
  );
}

/** The time that a run of buckets counts: the outer ones are cut to the window. */
export function periodOf({ window, start, bucketMs }: Timeline, first: number, last = first): TimeWindow {
  const from = Math.max(+start + first * bucketMs, +window.from);
  const to = Math.min(+start + (last + 1) * bucketMs, +window.to);
  return { from: new Date(from), to: new Date(Math.max(from + 1, to)) };
}

/** From 0 at the first bucket's start to 1 at the last one's end. */
export function positionOf({ start, bucketMs, length }: Timeline, time: Date): number {
  return (+time - +start) / (bucketMs * length);
}

/** Null where there were no calls, or too few known endings: neither is a rate of 0. */
export function ratesByBucket(
  counts: readonly number[],
  calls: readonly number[],
  unknown: readonly number[] = [],
): (number | null)[] {
  return calls.map((total, index) => {
    const bad = counts[index] ?? 0;
    return total > 0 && !isBlind({ bad, total, unknown: unknown[index] ?? 0 }) ? bad / total : null;
  });
}
