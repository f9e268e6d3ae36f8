import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";

export const GRAINS_MINUTES = [1440, 60, 15, 1] as const;

/** The fine grains have nearly as many rows as there are calls, so they are read only this far back. */
const READ_BACK_MS: Record<number, number | undefined> = { 15: 2 * DAY_MS + HOUR_MS, 1: DAY_MS + HOUR_MS };
/** Kept for longer than that, so that a reader with a slow clock never meets a bucket that is being pruned. */
const CLOCK_MARGIN_MS = 3 * HOUR_MS;

/** Nearly all spans have come this long after they began. */
const LATE_MS = 10 * MINUTE_MS;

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
  const grains = GRAINS_MINUTES.filter((grain) => bucketMs % (grain * MINUTE_MS) === 0);
  // A block is read again whenever it changes, so the hours of today that are over are kept apart from those that are not.
  const live = floorTo(+now - LATE_MS, HOUR_MS);
  if (live <= window.from || live >= window.to || grains.length === 0) return split(window.from, window.to, grains);
  return [...split(window.from, live, grains), ...split(live, window.to, grains)];
}

/**
 * Cuts the parts that have no grain, from `keptFrom` on, so that none crosses a bucket or a quarter of an hour. As a range
 * slides, most of these pieces stay the same, and can be kept.
 */
export function cutUnstored(parts: WindowPart[], keptFrom: Date, bucketMs = DAY_MS): WindowPart[] {
  const after = (time: number, stepMs: number): number => +floorTo(time, stepMs) + stepMs;
  return parts.flatMap((part) => {
    if (part.grainMinutes) return part;
    const pieces: WindowPart[] = [];
    const lastMinute = +floorTo(part.to, MINUTE_MS);
    for (let from = Math.max(+part.from, +keptFrom); from < +part.to; ) {
      const step = from % MINUTE_MS === 0 ? 15 * MINUTE_MS : MINUTE_MS;
      const to = Math.min(after(from, step), after(from, bucketMs), from < lastMinute ? lastMinute : +part.to);
      pieces.push({ from: new Date(from), to: new Date(to), grainMinutes: null });
      from = to;
    }
    return pieces;
  });
}
