import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import type { CallSource, Period } from "./source";

const HOURLY_MS = 9 * DAY_MS;
/** Fine counts are about as many as the calls, so only this many of the latest calls are read that way. */
const MOST_FINE_CALLS = 50_000;
/** Buckets widen with age, since a short rise matters most while it is new. */
const QUARTER_MS = 15 * MINUTE_MS;
const [BY_MINUTE_MS, BY_FIVE_MINUTES_MS, BY_QUARTER_MS] = [HOUR_MS, 6 * HOUR_MS, 2 * DAY_MS];

export interface Bucket {
  fromMs: number;
  toMs: number;
}

/** Counts of one grain. */
export interface Tier {
  periods: Period[];
  /** Undefined for a time that another tier covers. */
  widthAt: (ms: number) => number | undefined;
}

export function windowBetween(fromMs: number, toMs: number): TimeWindow {
  return { from: new Date(fromMs), to: new Date(toMs) };
}

/** The position of the first bucket that ends after a time. */
export function bucketAt(buckets: Bucket[], ms: number): number {
  let [low, high] = [0, buckets.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((buckets[middle] as Bucket).toMs > ms) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The latest whole hours, and at least one, that are cheap to read finely. */
function fineStretch(periods: Period[], mostCalls: number): Bucket | undefined {
  const byHour = new Map<number, number>();
  for (const { startMs, counts } of periods) {
    let calls = byHour.get(startMs) ?? 0;
    for (let row = 0; row < counts.length; row++) calls += counts[row] as number;
    byHour.set(startMs, calls);
  }
  const [latest, ...earlier] = [...byHour].filter(([, calls]) => calls > 0).sort(([one], [other]) => other - one);
  if (!latest) return undefined;
  const stretch = { fromMs: latest[0], toMs: latest[0] + HOUR_MS };
  let total = latest[1];
  for (const [startMs, calls] of earlier) {
    total += calls;
    if (total > mostCalls || stretch.toMs - startMs > BY_QUARTER_MS) break;
    stretch.fromMs = startMs;
  }
  return stretch;
}

/** The counts of a window that starts on a whole hour: by the day, then the hour, and the latest by minutes. */
export async function readTiers(
  source: CallSource,
  { from, to }: TimeWindow,
  mostFineCalls = MOST_FINE_CALLS,
): Promise<Tier[]> {
  const read = (fromMs: number, toMs: number, bucketMs: number): Promise<Period[]> | Period[] =>
    fromMs < toMs ? source.counts(windowBetween(fromMs, toMs), bucketMs) : [];
  const hourlyFrom = Math.max(+from, +floorTo(+to - HOURLY_MS, DAY_MS));
  const [daily, hourly] = await Promise.all([read(+from, hourlyFrom, DAY_MS), read(hourlyFrom, +to, HOUR_MS)]);
  const days: Tier = { periods: daily, widthAt: () => DAY_MS };
  const fine = fineStretch(hourly, mostFineCalls);
  if (!fine) return [days];
  // Ages count from a round time, so that no bucket straddles two widths.
  const endMs = Math.min(fine.toMs, +to);
  const latestMs = +floorTo(endMs, QUARTER_MS);
  const minutesFrom = Math.max(fine.fromMs, latestMs - BY_FIVE_MINUTES_MS);
  const [quarters, minutes] = await Promise.all([
    read(fine.fromMs, minutesFrom, QUARTER_MS),
    read(minutesFrom, endMs, MINUTE_MS),
  ]);
  return [
    days,
    { periods: hourly, widthAt: (ms) => (ms < fine.fromMs ? HOUR_MS : undefined) },
    { periods: quarters, widthAt: () => QUARTER_MS },
    { periods: minutes, widthAt: (ms) => (latestMs - ms <= BY_MINUTE_MS ? MINUTE_MS : 5 * MINUTE_MS) },
  ];
}

/** In order. Times without calls have none. */
export function bucketsOf(tiers: Tier[], endMs: number): Bucket[] {
  const distinct = new Map<number, Bucket>();
  for (const { periods, widthAt } of tiers) {
    for (const { startMs } of periods) {
      const widthMs = widthAt(startMs);
      if (!widthMs) continue;
      const fromMs = +floorTo(startMs, widthMs);
      distinct.set(fromMs, { fromMs, toMs: Math.min(fromMs + widthMs, endMs) });
    }
  }
  return [...distinct.values()].sort((one, other) => one.fromMs - other.fromMs);
}
