import { groupBy } from "@/lib/base/group-by";
import type { TimeWindow } from "@/lib/base/time";
import { type Bucket, bucketAt, bucketsOf, readTiers, type Tier } from "./buckets";
import { poolPassingNames } from "./passing-names";
import type { CallSource, CellName, SeriesFacts } from "./source";
import type { SparseCounts } from "./sparse";
import { isSampledIn, weighCounts } from "./weighing";

/** The calls that share every counted dimension. Its rows are those of its series. */
export interface Cell extends CellName, SparseCounts {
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
  series: Map<string, CountedSeries>;
}

/** A series while the rows are sorted by series. */
interface Listed {
  facts: SeriesFacts;
  rows: number;
  calls: number;
  /** Where its next row goes. */
  next: number;
}

/** A period's rows, with the bucket that they go in and the series that they refer to. */
interface Rows {
  bucket: number;
  listed: Listed[];
  series: Int32Array;
  counts: Float64Array;
}

function listRows(tiers: Tier[], buckets: Bucket[]): { all: Listed[]; periods: Rows[] } {
  const byId = new Map<string, Listed>();
  const periods = tiers.flatMap((tier) => {
    const listed = tier.series.map((facts) => {
      let known = byId.get(facts.id);
      if (!known) {
        known = { facts, rows: 0, calls: 0, next: 0 };
        byId.set(facts.id, known);
      }
      return known;
    });
    return tier.periods
      .filter(({ startMs }) => tier.widthAt(startMs))
      .map(({ startMs, series, counts }) => ({ bucket: bucketAt(buckets, startMs), listed, series, counts }));
  });
  for (const period of periods) measure(period);
  return { all: [...byId.values()], periods };
}

function measure({ listed, series, counts }: Rows): void {
  for (let row = 0; row < series.length; row++) {
    const own = listed[series[row] as number] as Listed;
    own.rows++;
    own.calls += counts[row] as number;
  }
}

function place({ bucket, listed, series, counts }: Rows, buckets: Int32Array, into: Float64Array): void {
  for (let row = 0; row < series.length; row++) {
    const at = (listed[series[row] as number] as Listed).next++;
    buckets[at] = bucket;
    into[at] = counts[row] as number;
  }
}

function findEdges(cell: Cell): void {
  const { buckets, start, end } = cell;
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
  const { all, periods } = listRows(tiers, inOrder);
  const length = periods.reduce((rows, { series }) => rows + series.length, 0);
  const [buckets, counts] = [new Int32Array(length), new Float64Array(length)];

  const named = [...groupBy(all, ({ facts }) => facts.cell.key).values()].map((members) => ({
    name: members[0].facts.cell,
    members,
    calls: members.reduce((calls, one) => calls + one.calls, 0),
  }));
  const pooled = poolPassingNames(named);
  const byKey = groupBy(named, ({ name }) => pooled(name).key);
  const series = new Map<string, CountedSeries>();
  let next = 0;
  // Sorted, so that ties fall the same way whatever order the rows came in.
  const cells = [...byKey.keys()].sort().map((key, position) => {
    const parts = byKey.get(key) ?? [];
    const { dimensions, route } = pooled(parts[0]?.name as CellName);
    const cell: Cell = {
      key,
      dimensions,
      route,
      position,
      series: [],
      from: 0,
      to: 0,
      buckets,
      counts,
      start: next,
      end: 0,
    };
    for (const { members } of parts) {
      for (const listed of members) {
        const { id, outcomes, ending, cause, matches, weight } = listed.facts;
        const own = {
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
          start: next,
          end: next + listed.rows,
        };
        listed.next = next;
        next = own.end;
        cell.series.push(own);
        series.set(id, own);
      }
    }
    cell.end = next;
    return cell;
  });
  for (const period of periods) place(period, buckets, counts);
  for (const cell of cells) findEdges(cell);
  const routes = groupBy(cells, ({ route }) => route);
  for (const onRoute of routes.values()) if (isSampledIn(onRoute)) weighCounts(onRoute);
  return { buckets: inOrder, cells, routes, series };
}
