import type { TimeWindow } from "@/lib/base/time";
import { isOneOf } from "@/lib/base/values";
import { type CellName, type Counts, cellNameOf, type SeriesFacts } from "@/lib/changes/source";
import { ENDING_KEYS, FACET_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import { caughtUpNames, type OwnName } from "@/lib/model/own-dimensions";
import { type SeriesTable, type StoredSeries, withRoom } from "@/lib/model/series-table";
import { unitOf } from "@/lib/model/units";
import type { QueryScope } from "../core/scope";
import { readEntryCounts } from "../counts/entry-counts";
import { readCountedNames } from "../counts/renames";
import { joined, type Selection } from "../counts/selection";
import { searchTest } from "../counts/series";
import { ENTRY_ROW_WIDTH } from "../counts/tallier";

const PLACE_KEYS = FACET_KEYS.filter((key) => !isOneOf(ENDING_KEYS, key));

/** Naming a cell takes longer than all else that a search does with a series, so it is done once. */
class Names {
  private readonly cells = new Map<string, CellName>();
  private readonly byPosition: (Pick<SeriesFacts, "id" | "cell"> | undefined)[] = [];

  constructor(readonly own: OwnName[]) {}

  of(series: StoredSeries, position: number): Pick<SeriesFacts, "id" | "cell"> {
    const known = this.byPosition[position];
    if (known) return known;
    const named = cellNameOf(series, this.own);
    const names = { id: String(series.id), cell: this.cells.get(named.key) ?? named };
    this.cells.set(named.key, names.cell);
    while (this.byPosition.length <= position) this.byPosition.push(undefined);
    this.byPosition[position] = names;
    return names;
  }
}

const namesByTable = new WeakMap<SeriesTable, Names>();

const LEFT_OUT = -1;

/** Gathers the rows of the series that `factsOf` takes. */
class Gatherer {
  /** By position in the table: one more than the position in `into`. */
  private seen = new Int32Array(0);
  /** The rows of the block in hand. */
  private series = new Int32Array(0);
  private counts = new Float64Array(0);

  constructor(
    private readonly into: Counts,
    private readonly table: SeriesTable,
    private readonly factsOf: (position: number) => SeriesFacts | null,
  ) {}

  add(startMs: number, block: Float64Array): void {
    this.seen = withRoom(this.seen, this.table.rows.length);
    this.series = withRoom(this.series, block.length / ENTRY_ROW_WIDTH);
    this.counts = withRoom(this.counts, block.length / ENTRY_ROW_WIDTH);
    const { seen, series, counts } = this;
    let rows = 0;
    for (let at = 0; at < block.length; at += ENTRY_ROW_WIDTH) {
      const position = (block[at] as number) | 0;
      if (position < 0) continue;
      const known = seen[position] || this.meet(position);
      if (known === LEFT_OUT) continue;
      series[rows] = known - 1;
      counts[rows++] = block[at + 1] as number;
    }
    if (rows > 0) this.into.periods.push({ startMs, series: series.slice(0, rows), counts: counts.slice(0, rows) });
  }

  private meet(position: number): number {
    const facts = this.factsOf(position);
    this.seen[position] = facts ? this.into.series.push(facts) : LEFT_OUT;
    return this.seen[position];
  }
}

/** Reads each series of a filter's calls or runs over time, however they ended. */
export async function seriesCounter(
  scope: QueryScope,
  filter: TraceFilter,
  selection: Selection,
): Promise<(window: TimeWindow, retained: TimeWindow, bucketMs: number) => Promise<Counts>> {
  const [sql, unit] = [scope.db.reader, unitOf(filter)];
  const [isSearched, countedName] = await Promise.all([searchTest(scope, selection), readCountedNames(scope)]);
  const [isInPlace, matches] = [seriesMatcher(filter, PLACE_KEYS), seriesMatcher(filter, ENDING_KEYS)];
  const inPlace = selection.facetConditions.flatMap(([key, condition]) =>
    isOneOf(PLACE_KEYS, key) ? [condition] : [],
  );
  const isCounted = joined(sql, [selection.baseCondition, sql`s.kind = ${unit}`, ...inPlace], "and");

  // One that is still catching up would seem to have arrived where it has got to.
  const own = caughtUpNames(scope.project);

  function factsOf(series: StoredSeries, position: number, names: Names): SeriesFacts | null {
    if (series.kind !== unit || !isInPlace(series) || !isSearched(series)) return null;
    const { id, cell } = names.of(series, position);
    const operation = series.operation && countedName(series.operation);
    const { outcomes, ending, cause, weight } = series;
    const named = operation === series.operation ? cell : cellNameOf({ ...series, operation }, names.own);
    return { id, cell: named, outcomes, ending, cause, weight, matches: matches(series) };
  }

  return async (window, retained, bucketMs) => {
    const counts: Counts = { series: [], periods: [] };
    const query = { series: isCounted, columns: [sql`s.id`], bucketMs };
    await readEntryCounts(scope, { ...selection, window, retained }, query, (table) => {
      const known = namesByTable.get(table);
      const names = known && JSON.stringify(known.own) === JSON.stringify(own) ? known : new Names(own);
      namesByTable.set(table, names);
      const gatherer = new Gatherer(counts, table, (at) => factsOf(table.rows[at] as StoredSeries, at, names));
      return gatherer.add.bind(gatherer);
    });
    return counts;
  };
}
