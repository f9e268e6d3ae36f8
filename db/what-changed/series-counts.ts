import type { TimeWindow } from "@/lib/base/time";
import { isOneOf } from "@/lib/base/values";
import { type CellName, type Counts, cellNameOf, type SeriesFacts } from "@/lib/changes/source";
import { ENDING_KEYS, FACET_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { caughtUpNames, type OwnName } from "@/lib/model/own-dimensions";
import { type PositionTest, positionMatcher } from "@/lib/model/series-groups";
import { type SeriesTable, type StoredSeries, withRoom } from "@/lib/model/series-table";
import { unitOf } from "@/lib/model/units";
import type { QueryScope } from "../core/scope";
import { readEntryCounts } from "../counts/entry-counts";
import { readCountedNames } from "../counts/renames";
import { joined, type Selection } from "../counts/selection";
import { searchTest } from "../counts/series";
import type { AddBlock } from "../counts/shared-read";
import { BARE_ROW_WIDTH } from "../counts/tallier";

const PLACE_KEYS = FACET_KEYS.filter((key) => !isOneOf(ENDING_KEYS, key));

/** Naming a cell takes longer than all else that a search does with a series, so its facts are worked out once. */
class Facts {
  private readonly cells = new Map<string, CellName>();
  private readonly byPosition: (SeriesFacts | undefined)[] = [];

  constructor(
    private readonly table: SeriesTable,
    readonly own: OwnName[],
  ) {}

  /** With `matches` false. */
  at(position: number): SeriesFacts {
    const known = this.byPosition[position];
    if (known) return known;
    const series = this.table.rows[position] as StoredSeries;
    const named = cellNameOf(series, this.own);
    const cell = this.cells.get(named.key) ?? named;
    this.cells.set(named.key, cell);
    const { id, outcomes, ending, cause, weight } = series;
    while (this.byPosition.length <= position) this.byPosition.push(undefined);
    this.byPosition[position] = { id: String(id), cell, outcomes, ending, cause, weight, matches: false };
    return this.byPosition[position];
  }
}

const factsByTable = new WeakMap<SeriesTable, Facts>();

/** Gathers the rows of the series that are counted. */
class Gatherer {
  /** By position in the table: one more than the position in `into`. */
  private seen = new Int32Array(0);
  /** The rows of the block in hand. */
  private series = new Int32Array(0);
  private counts = new Float64Array(0);

  constructor(
    private readonly into: Counts,
    private readonly table: SeriesTable,
    private readonly isCounted: PositionTest,
    private readonly factsOf: (position: number) => SeriesFacts,
  ) {}

  add(startMs: number, block: Float64Array): void {
    this.seen = withRoom(this.seen, this.table.rows.length);
    this.series = withRoom(this.series, block.length / BARE_ROW_WIDTH);
    this.counts = withRoom(this.counts, block.length / BARE_ROW_WIDTH);
    const { seen, series, counts, isCounted } = this;
    isCounted.catchUp();
    let rows = 0;
    for (let at = 0; at < block.length; at += BARE_ROW_WIDTH) {
      const position = (block[at] as number) | 0;
      if (position < 0) continue;
      series[rows] = position;
      counts[rows] = block[at + 1] as number;
      rows += isCounted.at(position);
    }
    for (let row = 0; row < rows; row++) {
      const position = series[row] as number;
      seen[position] ||= this.into.series.push(this.factsOf(position));
      series[row] = (seen[position] as number) - 1;
    }
    if (rows > 0) this.into.periods.push({ startMs, series: series.slice(0, rows), counts: counts.slice(0, rows) });
  }
}

/** Reads each series of a filter's calls or runs over time, however they ended. */
export async function seriesCounter(
  scope: QueryScope,
  filter: TraceFilter,
  selection: Selection,
): Promise<(window: TimeWindow, retained: TimeWindow, bucketMs: number) => Promise<Counts>> {
  const [sql, unit] = [scope.db.reader, unitOf(filter)];
  const kinds = [unit];
  const [also, countedName] = await Promise.all([searchTest(scope, selection, kinds), readCountedNames(scope)]);
  const inPlace = selection.facetConditions.flatMap(([key, condition]) =>
    isOneOf(PLACE_KEYS, key) ? [condition] : [],
  );
  const isCounted = joined(sql, [selection.baseCondition, sql`s.kind = ${unit}`, ...inPlace], "and");

  // One that is still catching up would seem to have arrived where it has got to.
  const own = caughtUpNames(scope.project);

  function begin(counts: Counts, table: SeriesTable): AddBlock {
    const known = factsByTable.get(table);
    const all = known && JSON.stringify(known.own) === JSON.stringify(own) ? known : new Facts(table, own);
    factsByTable.set(table, all);
    const matches = positionMatcher(table, filter, { kinds, keys: ENDING_KEYS });
    function factsOf(position: number): SeriesFacts {
      const facts = all.at(position);
      const { dimensions } = facts.cell;
      const operation = dimensions.operation && countedName(dimensions.operation);
      const isMatch = matches.at(position) === 1;
      if (operation !== dimensions.operation)
        return { ...facts, matches: isMatch, cell: cellNameOf({ ...dimensions, operation }, own) };
      return isMatch ? { ...facts, matches: true } : facts;
    }
    const isInPlace = positionMatcher(table, filter, { kinds, keys: PLACE_KEYS, also });
    const gatherer = new Gatherer(counts, table, isInPlace, factsOf);
    return (startMs, block) => {
      matches.catchUp();
      gatherer.add(startMs, block);
    };
  }

  return async (window, retained, bucketMs) => {
    const counts: Counts = { series: [], periods: [] };
    const query = { series: isCounted, columns: [sql`s.id`], bucketMs, bare: true };
    await readEntryCounts(scope, { ...selection, window, retained }, query, (table) => begin(counts, table));
    return counts;
  };
}
