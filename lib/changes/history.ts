import { groupBy } from "@/lib/base/group-by";
import type { TimeWindow } from "@/lib/base/time";
import { sumOf } from "@/lib/stats/lists";
import { type Bucket, bucketAt, bucketsOf, readTiers } from "./buckets";
import { poolPassingNames } from "./passing-names";
import type { CallSource, CellName, NumberedSeries, Period, SeriesEnding } from "./source";
import { Merger, NO_COUNTS, type SparseCounts } from "./sparse";
import { isSampledIn, weighCounts } from "./weighing";

/** The calls that share every counted dimension. */
export interface Cell extends CellName {
  /** Those of all its series. */
  calls: SparseCounts;
  total: number;
  /** Among the history's cells. */
  position: number;
  series: CountedSeries[];
  /** It has no calls outside these buckets. Most cells last for one release, so sums skip the rest. */
  from: number;
  to: number;
}

export interface CountedSeries extends SeriesEnding, SparseCounts {
  id: string;
  cell: Cell;
  /** What a call that arrived adds to its counts: 1 unless some were sampled. See `weighing.ts`. */
  worth: number;
}

export interface History {
  buckets: Bucket[];
  cells: Cell[];
  routes: Map<string, Cell[]>;
  /** The series that ended as the filter asks, in the order of their cells. */
  matching: CountedSeries[];
  seriesById(id: string): CountedSeries | undefined;
}

/** By the number of a series. They are in arrays, where objects would be slow. */
interface Sizes {
  rows: Int32Array;
  calls: Float64Array;
}

function measure({ series, counts }: Period, { rows, calls }: Sizes): void {
  for (let row = 0; row < series.length; row++) {
    const number = series[row] as number;
    (rows[number] as number)++;
    (calls[number] as number) += counts[row] as number;
  }
}

/** `next` is where each series' next row goes. */
function place({ series, counts }: Period, bucket: number, next: Int32Array, into: SparseCounts): void {
  for (let row = 0; row < series.length; row++) {
    const at = (next[series[row] as number] as number)++;
    into.buckets[at] = bucket;
    into.counts[at] = counts[row] as number;
  }
}

interface ListedCell {
  name: CellName;
  /** The numbers of its series. */
  members: number[];
  calls: number;
  provisionalCalls: number;
}

/** Sorted, so that ties fall the same way whatever order the rows came in. */
function listCells(names: CellName[], endings: SeriesEnding[], { calls }: Sizes): ListedCell[] {
  const byName = new Map<CellName, ListedCell>();
  for (let number = 0; number < calls.length; number++) {
    const name = names[number] as CellName;
    const cell = byName.get(name) ?? { name, members: [], calls: 0, provisionalCalls: 0 };
    if (cell.members.push(number) === 1) byName.set(name, cell);
    cell.calls += calls[number] as number;
    if (endings[number]?.provisional) cell.provisionalCalls += calls[number] as number;
  }
  const pooled = poolPassingNames([...byName.values()]);
  const byKey = new Map<string, ListedCell>();
  for (const cell of byName.values()) {
    cell.name = pooled(cell.name);
    const alike = byKey.get(cell.name.key);
    if (alike) for (const number of cell.members) alike.members.push(number);
    else byKey.set(cell.name.key, cell);
  }
  return [...byKey.keys()].sort().map((key) => byKey.get(key) as ListedCell);
}

/** The cells with their series, each of which gets its stretch of `all`. `next` is given where those start. */
function layOut(
  { ids, cells, endings }: NumberedSeries,
  sizes: Sizes,
  all: SparseCounts,
  next: Int32Array,
  byNumber: CountedSeries[],
): Cell[] {
  const { buckets, counts } = all;
  const laidOut: Cell[] = [];
  let end = 0;
  for (const {
    name: { key, dimensions, route },
    members,
  } of listCells(cells, endings, sizes)) {
    const position = laidOut.length;
    const cell: Cell = { key, dimensions, route, position, series: [], from: 0, to: 0, total: 0, calls: NO_COUNTS };
    for (const number of members) {
      const { outcomes, ending, cause, matches, weight } = endings[number] as SeriesEnding;
      const [id, start] = [ids[number] as string, end];
      next[number] = start;
      end += sizes.rows[number] as number;
      byNumber[number] = { id, outcomes, ending, cause, matches, weight, worth: 1, cell, buckets, counts, start, end };
      cell.series.push(byNumber[number]);
    }
    laidOut.push(cell);
  }
  return laidOut;
}

function addUp(cell: Cell, merger: Merger): void {
  cell.calls = merger.merge(cell.series);
  const { buckets, counts, start, end } = cell.calls;
  let first = buckets[start] ?? 0;
  let last = -1;
  let total = 0;
  for (let row = start; row < end; row++) {
    const at = buckets[row] as number;
    if (at < first) first = at;
    if (at > last) last = at;
    total += counts[row] as number;
  }
  cell.from = first;
  cell.to = last + 1;
  cell.total = total;
}

function matchingIn(cells: Cell[]): CountedSeries[] {
  const matching: CountedSeries[] = [];
  for (const cell of cells) for (const series of cell.series) if (series.matches) matching.push(series);
  return matching;
}

/** Reads the counts of a window that starts on a whole hour. */
export async function readHistory(source: CallSource, window: TimeWindow): Promise<History> {
  const tiers = await readTiers(source, window);
  const buckets = bucketsOf(tiers, +window.to);
  const periods = tiers.flatMap((tier) => tier.periods.filter(({ startMs }) => tier.widthAt(startMs)));
  const { length } = source.series.ids;
  const sizes = { rows: new Int32Array(length), calls: new Float64Array(length) };
  for (const period of periods) measure(period, sizes);

  const rows = sumOf(periods, ({ series }) => series.length);
  const all = { buckets: new Uint16Array(rows), counts: new Float32Array(rows), start: 0, end: rows };
  const [next, byNumber] = [new Int32Array(length), new Array<CountedSeries>(length)];
  const cells = layOut(source.series, sizes, all, next, byNumber);
  for (const period of periods) place(period, bucketAt(buckets, period.startMs), next, all);
  const routes = groupBy(cells, ({ route }) => route);
  for (const onRoute of routes.values()) if (isSampledIn(onRoute)) weighCounts(onRoute);
  const merger = new Merger([all], buckets.length);
  for (const cell of cells) addUp(cell, merger);
  const seriesById = (id: string): CountedSeries | undefined => byNumber[source.series.numberOf(id) ?? length];
  return { buckets, cells, routes, matching: matchingIn(cells), seriesById };
}
