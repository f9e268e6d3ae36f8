import { fromKeys } from "@/lib/base/tables";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { sumOf } from "@/lib/stats/lists";
import { poolPassingNames } from "./passing-names";
import { type CallSource, COUNTED_DIMENSIONS, type CountedValues, type SeriesCounts } from "./source";

const HOURLY_MS = 9 * DAY_MS;
/** Counts by the minute are about as many as the calls, so only this many of the latest calls are read that way. */
const MOST_FINE_CALLS = 50_000;
/** Buckets widen with age, since a short rise matters most while it is new. */
const FINE_WIDTHS = [
  { ageMs: HOUR_MS, widthMs: MINUTE_MS },
  { ageMs: 6 * HOUR_MS, widthMs: 5 * MINUTE_MS },
  { ageMs: 2 * DAY_MS, widthMs: 15 * MINUTE_MS },
];

export interface Bucket {
  fromMs: number;
  toMs: number;
}

/** The calls that share every counted dimension. */
export interface Cell {
  dimensions: CountedValues;
  /** Calls are compared within their route: one operation of one service in one environment. */
  route: string;
  series: CountedSeries[];
  /** For each bucket. */
  calls: Float64Array;
  /** It has no calls outside these positions. Most cells last for one release, so sums skip the rest. */
  from: number;
  to: number;
}

export interface CountedSeries extends Pick<SeriesCounts, "id" | "outcomes" | "ending" | "cause" | "matches"> {
  cell: Cell;
  /** Positions in the history's buckets, which may repeat, and the calls at each. */
  buckets: number[];
  counts: number[];
}

export interface History {
  /** In order. Times without calls have none. */
  buckets: Bucket[];
  cells: Cell[];
  series: Map<string, CountedSeries>;
}

interface Tier {
  series: SeriesCounts[];
  /** Undefined for a minute that another tier covers. */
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

/** The latest whole hours, and at least one, that are cheap to read by the minute. */
function fineStretch(hourly: SeriesCounts[]): Bucket | undefined {
  const byHour = new Map<number, number>();
  for (const { minutes, counts } of hourly) {
    minutes.forEach((minute, at) => {
      byHour.set(minute, (byHour.get(minute) ?? 0) + (counts[at] ?? 0));
    });
  }
  const [latest, ...earlier] = [...byHour].filter(([, calls]) => calls > 0).sort(([one], [other]) => other - one);
  if (!latest) return undefined;
  const stretch = { fromMs: latest[0] * MINUTE_MS, toMs: latest[0] * MINUTE_MS + HOUR_MS };
  let total = latest[1];
  for (const [minute, calls] of earlier) {
    total += calls;
    if (total > MOST_FINE_CALLS || stretch.toMs - minute * MINUTE_MS > 2 * DAY_MS) break;
    stretch.fromMs = minute * MINUTE_MS;
  }
  return stretch;
}

async function readTiers(source: CallSource, { from, to }: TimeWindow): Promise<Tier[]> {
  const hourlyFrom = Math.max(+from, +floorTo(+to - HOURLY_MS, DAY_MS));
  const [daily, hourly] = await Promise.all([
    hourlyFrom > +from ? source.counts(windowBetween(+from, hourlyFrom), DAY_MS) : [],
    source.counts(windowBetween(hourlyFrom, +to), HOUR_MS),
  ]);
  const fine = fineStretch(hourly);
  const days: Tier = { series: daily, widthAt: () => DAY_MS };
  if (!fine) return [days];
  // Ages count from a round time, so that no bucket straddles two widths.
  const latestMs = +floorTo(Math.min(fine.toMs, +to), 15 * MINUTE_MS);
  return [
    days,
    { series: hourly, widthAt: (ms) => (ms < fine.fromMs ? HOUR_MS : undefined) },
    {
      series: await source.counts(windowBetween(fine.fromMs, Math.min(fine.toMs, +to)), MINUTE_MS),
      widthAt: (ms) => FINE_WIDTHS.find(({ ageMs }) => latestMs - ms <= ageMs)?.widthMs,
    },
  ];
}

function bucketsOf({ series, widthAt }: Tier, endMs: number): Map<number, Bucket> {
  const distinct = new Set<number>();
  for (const { minutes } of series) for (const minute of minutes) distinct.add(minute);
  const byMinute = new Map<number, Bucket>();
  for (const minute of distinct) {
    const widthMs = widthAt(minute * MINUTE_MS);
    if (!widthMs) continue;
    const fromMs = +floorTo(minute * MINUTE_MS, widthMs);
    byMinute.set(minute, { fromMs, toMs: Math.min(fromMs + widthMs, endMs) });
  }
  return byMinute;
}

function addSeries(history: History, cells: Map<string, Cell>, read: SeriesCounts): CountedSeries {
  const { id, outcomes, ending, cause, matches, service, environment, operation } = read;
  const key = JSON.stringify(COUNTED_DIMENSIONS.map((dimension) => read[dimension]));
  const cell = cells.get(key) ?? {
    dimensions: fromKeys(COUNTED_DIMENSIONS, (dimension) => read[dimension]),
    route: JSON.stringify([service, environment, operation]),
    series: [],
    calls: new Float64Array(history.buckets.length),
    from: 0,
    to: 0,
  };
  const series = { id, outcomes, ending, cause, matches, cell, buckets: [], counts: [] };
  cells.set(key, cell);
  cell.series.push(series);
  history.series.set(id, series);
  return series;
}

export function addCounts(totals: Float64Array, { buckets, counts }: CountedSeries): void {
  for (let at = 0; at < buckets.length; at++) (totals[buckets[at] as number] as number) += counts[at] as number;
}

/** The series' calls in the buckets from one position up to another. */
export function callsBetween({ buckets, counts }: CountedSeries, from: number, to: number): number {
  let calls = 0;
  for (let at = 0; at < buckets.length; at++) {
    if ((buckets[at] as number) >= from && (buckets[at] as number) < to) calls += counts[at] as number;
  }
  return calls;
}

export function totalBetween(series: CountedSeries[], from: number, to: number): number {
  return sumOf(series, (one) => callsBetween(one, from, to));
}

/** Reads the counts of a window that starts on a whole hour: by the day, then the hour, and the latest by minutes. */
export async function readHistory(source: CallSource, window: TimeWindow): Promise<History> {
  const tiers = (await readTiers(source, window)).map((tier) => ({ ...tier, byMinute: bucketsOf(tier, +window.to) }));
  // The counts by the minute repeat the latest hours.
  const pooled = poolPassingNames(tiers.slice(0, 2).flatMap(({ series }) => series));
  const distinct = new Map(tiers.flatMap(({ byMinute }) => [...byMinute.values()].map((one) => [one.fromMs, one])));
  const buckets = [...distinct.values()].sort((one, other) => one.fromMs - other.fromMs);
  const history: History = { buckets, cells: [], series: new Map() };
  const cells = new Map<string, Cell>();
  for (const tier of tiers) {
    const positions = new Map([...tier.byMinute].map(([minute, { fromMs }]) => [minute, bucketAt(buckets, fromMs)]));
    for (const read of tier.series) {
      const series = history.series.get(read.id) ?? addSeries(history, cells, pooled(read));
      read.minutes.forEach((minute, at) => {
        const position = positions.get(minute);
        if (position === undefined) return;
        series.buckets.push(position);
        series.counts.push(read.counts[at] ?? 0);
      });
    }
  }
  for (const series of history.series.values()) addCounts(series.cell.calls, series);
  for (const cell of cells.values()) {
    cell.from = Math.max(0, cell.calls.findIndex(Boolean));
    cell.to = cell.calls.findLastIndex(Boolean) + 1;
  }
  // Sorted, so that ties fall the same way whatever order the rows came in.
  const ordered = [...cells].sort(([one], [other]) => (one < other ? -1 : 1));
  return { ...history, cells: ordered.map(([, cell]) => cell) };
}
