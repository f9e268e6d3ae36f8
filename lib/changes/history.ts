import { groupBy } from "@/lib/base/group-by";
import type { TimeWindow } from "@/lib/base/time";
import { sumOf } from "@/lib/stats/lists";
import { type Bucket, bucketAt, bucketsOf, readTiers, type Tier } from "./buckets";
import { poolPassingNames } from "./passing-names";
import type { CallSource, CellName, SeriesFacts } from "./source";
import { callsBetween, Merger, NO_COUNTS, type SparseCounts } from "./sparse";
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

export interface CountedSeries extends Omit<SeriesFacts, "cell">, SparseCounts {
  cell: Cell;
  weight: number;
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

/** A period's rows, with the bucket that they go in and the number of each series that they refer to. */
interface Rows {
  bucket: number;
  numbers: Int32Array;
  series: Int32Array;
  counts: Float64Array;
}

/** The series of all tiers, numbered as they are met. Their rows and calls are in arrays, where objects would be slow. */
interface Listing {
  facts: SeriesFacts[];
  numbers: Map<string, number>;
  rows: Int32Array;
  calls: Float64Array;
  periods: Rows[];
}

function listRows(tiers: Tier[], buckets: Bucket[]): Listing {
  const [facts, byId]: [SeriesFacts[], Map<string, number>] = [[], new Map()];
  const periods = tiers.flatMap((tier) => {
    const numbers = new Int32Array(tier.series.length);
    tier.series.forEach((one, at) => {
      const known = byId.get(one.id);
      if (known === undefined) byId.set(one.id, facts.length);
      numbers[at] = known ?? facts.push(one) - 1;
    });
    return tier.periods
      .filter(({ startMs }) => tier.widthAt(startMs))
      .map(({ startMs, series, counts }) => ({ bucket: bucketAt(buckets, startMs), numbers, series, counts }));
  });
  const [rows, calls] = [new Int32Array(facts.length), new Float64Array(facts.length)];
  for (const period of periods) measure(period, rows, calls);
  return { facts, numbers: byId, rows, calls, periods };
}

function measure({ numbers, series, counts }: Rows, rows: Int32Array, calls: Float64Array): void {
  for (let row = 0; row < series.length; row++) {
    const number = numbers[series[row] as number] as number;
    (rows[number] as number)++;
    (calls[number] as number) += counts[row] as number;
  }
}

/** `next` is where each series' next row goes. */
function place({ bucket, numbers, series, counts }: Rows, next: Int32Array, into: SparseCounts): void {
  for (let row = 0; row < series.length; row++) {
    const at = (next[numbers[series[row] as number] as number] as number)++;
    into.buckets[at] = bucket;
    into.counts[at] = counts[row] as number;
  }
}

/** The numbers of each cell's series. Sorted, so that ties fall the same way whatever order the rows came in. */
function listCells({ facts, calls }: Listing): { name: CellName; members: number[] }[] {
  const named = [...groupBy(facts.keys(), (number) => (facts[number] as SeriesFacts).cell.key).values()].map(
    (members) => ({
      name: (facts[members[0]] as SeriesFacts).cell,
      members,
      calls: sumOf(members, (number) => calls[number] as number),
    }),
  );
  const pooled = poolPassingNames(named);
  const byKey = groupBy(named, ({ name }) => pooled(name).key);
  return [...byKey.keys()].sort().map((key) => {
    const [first, ...rest] = byKey.get(key) as [(typeof named)[number], ...typeof named];
    return { name: pooled(first.name), members: first.members.concat(rest.flatMap(({ members }) => members)) };
  });
}

function findEdges(cell: Cell): void {
  const { buckets, start, end } = cell.calls;
  let [first, last] = [buckets[start] ?? 0, -1];
  for (let row = start; row < end; row++) {
    const at = buckets[row] as number;
    if (at < first) first = at;
    if (at > last) last = at;
  }
  cell.from = first;
  cell.to = last + 1;
}

/** Reads the counts of a window that starts on a whole hour. */
export async function readHistory(source: CallSource, window: TimeWindow): Promise<History> {
  const tiers = await readTiers(source, window);
  const inOrder = bucketsOf(tiers, +window.to);
  const listing = listRows(tiers, inOrder);
  const { facts, numbers, rows, periods } = listing;
  const length = sumOf(periods, ({ series }) => series.length);
  const [buckets, counts] = [new Int32Array(length), new Float64Array(length)];
  const all = { buckets, counts, start: 0, end: length };

  const byNumber = new Array<CountedSeries>(facts.length);
  const next = new Int32Array(facts.length);
  let end = 0;
  function seriesOf(number: number, cell: Cell): CountedSeries {
    const { id, outcomes, ending, cause, matches, weight } = facts[number] as SeriesFacts;
    const start = end;
    next[number] = start;
    end += rows[number] as number;
    const series = {
      id,
      outcomes,
      ending,
      cause,
      matches,
      weight: weight ?? 1,
      worth: 1,
      cell,
      buckets,
      counts,
      start,
      end,
    };
    byNumber[number] = series;
    return series;
  }
  const cells = listCells(listing).map(({ name: { key, dimensions, route }, members }, position) => {
    const cell: Cell = { key, dimensions, route, position, series: [], from: 0, to: 0, total: 0, calls: NO_COUNTS };
    for (const number of members) cell.series.push(seriesOf(number, cell));
    return cell;
  });
  for (const period of periods) place(period, next, all);
  const routes = groupBy(cells, ({ route }) => route);
  for (const onRoute of routes.values()) if (isSampledIn(onRoute)) weighCounts(onRoute);
  const merger = new Merger([all], inOrder.length);
  for (const cell of cells) {
    cell.calls = merger.merge(cell.series);
    cell.total = callsBetween(cell.calls, 0, inOrder.length);
    findEdges(cell);
  }
  const matching: CountedSeries[] = [];
  for (const cell of cells) for (const series of cell.series) if (series.matches) matching.push(series);
  return { buckets: inOrder, cells, routes, matching, seriesById: (id) => byNumber[numbers.get(id) ?? -1] };
}
