import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";

export const GRAINS_MINUTES = [1440, 60, 15, 1] as const;

/** The fine grains have nearly as many rows as there are calls, so they are read only this far back. */
const READ_BACK_MS: Record<number, number | undefined> = { 15: 2 * DAY_MS + HOUR_MS, 1: DAY_MS + HOUR_MS };
/** Kept for longer than that, so that a reader with a slow clock never meets a bucket that is being pruned. */
const CLOCK_MARGIN_MS = 3 * HOUR_MS;

/** Where a fine grain's counts begin. Null for a grain that is kept as long as any. */
export function fineCountsKeptFrom(grainMinutes: number, now: Date): Date | null {
  const readBack = READ_BACK_MS[grainMinutes];
  return readBack ? floorTo(+now - readBack - CLOCK_MARGIN_MS, HOUR_MS) : null;
}

export interface WindowPart extends TimeWindow {
  /** Null where no count is fine enough and the rows themselves must be read. */
  grainMinutes: number | null;
}

/** Covers a window exactly with the coarsest counts that fit inside it and inside one bucket. */
export function splitByGrain(window: TimeWindow, now: Date, bucketMs = DAY_MS): WindowPart[] {
  const split = (from: Date, to: Date, [grainMinutes, ...finer]: number[]): WindowPart[] => {
    if (from >= to) return [];
    if (!grainMinutes) return [{ from, to, grainMinutes: null }];
    const grainMs = grainMinutes * MINUTE_MS;
    const earliest = Math.max(+from, +now - (READ_BACK_MS[grainMinutes] ?? Number.POSITIVE_INFINITY));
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
