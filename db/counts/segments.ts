import { DAY_MS, floorTo, MINUTE_MS, type TimeWindow } from "@/lib/traces/time-range";

export const GRAINS_MINUTES = [1440, 60, 1] as const;

/** Counts by the minute are about as many as the calls themselves, so they are kept only this long. */
export const MINUTE_COUNTS_KEPT_MS = 3 * DAY_MS;
// A day short of that, so that a reader never meets a minute that is being pruned.
const MINUTE_COUNTS_READ_MS = MINUTE_COUNTS_KEPT_MS - DAY_MS;

export interface Segment extends TimeWindow {
  /** Null where no count is fine enough and the rows themselves must be read. */
  grainMinutes: number | null;
}

/** Covers a window exactly with the coarsest counts that fit inside it and inside one bucket. */
export function segmentsOf(window: TimeWindow, now: Date, bucketMs = DAY_MS): Segment[] {
  const split = (from: Date, to: Date, [grainMinutes, ...finer]: number[]): Segment[] => {
    if (from >= to) return [];
    if (!grainMinutes) return [{ from, to, grainMinutes: null }];
    const grainMs = grainMinutes * MINUTE_MS;
    const earliest = grainMinutes === 1 ? Math.max(+from, +now - MINUTE_COUNTS_READ_MS) : +from;
    const [start, end] = [floorTo(earliest + grainMs - 1, grainMs), floorTo(to, grainMs)];
    if (start >= end) return split(from, to, finer);
    return [...split(from, start, finer), { from: start, to: end, grainMinutes }, ...split(end, to, finer)];
  };
  return split(
    window.from,
    window.to,
    GRAINS_MINUTES.filter((grain) => bucketMs % (grain * MINUTE_MS) === 0),
  );
}
