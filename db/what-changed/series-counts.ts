import type { TimeWindow } from "@/lib/base/time";
import { isOneOf } from "@/lib/base/values";
import type { NumberedSeries, Period } from "@/lib/changes/source";
import { ENDING_KEYS, FACET_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { caughtUpNames } from "@/lib/model/own-dimensions";
import { type PositionTest, positionMatcher } from "@/lib/model/series-groups";
import { withRoom } from "@/lib/model/series-table";
import { unitOf } from "@/lib/model/units";
import type { QueryScope } from "../core/scope";
import { readEntryCounts } from "../counts/entry-counts";
import { readCountedNames } from "../counts/renames";
import { joined, type Selection } from "../counts/selection";
import { searchTest } from "../counts/series";
import { BARE_ROW_WIDTH } from "../counts/tallier";
import { SeriesNumbers } from "./series-numbers";

const PLACE_KEYS = FACET_KEYS.filter((key) => !isOneOf(ENDING_KEYS, key));

/** For the rows of one block at a time. */
const room = { series: new Int32Array(0), counts: new Float32Array(0) };

/** The rows of a block that are counted, with their series by position. */
function gather(startMs: number, block: Float64Array, isCounted: PositionTest): Period {
  room.series = withRoom(room.series, block.length / BARE_ROW_WIDTH);
  room.counts = withRoom(room.counts, block.length / BARE_ROW_WIDTH);
  const { series, counts } = room;
  isCounted.catchUp();
  let rows = 0;
  for (let at = 0; at < block.length; at += BARE_ROW_WIDTH) {
    const position = (block[at] as number) | 0;
    if (position < 0) continue;
    series[rows] = position;
    counts[rows] = block[at + 1] as number;
    rows += isCounted.at(position);
  }
  return { startMs, series: series.slice(0, rows), counts: counts.slice(0, rows) };
}

interface SeriesCounter {
  series: NumberedSeries;
  count(window: TimeWindow, retained: TimeWindow, bucketMs: number): Promise<Period[]>;
}

/** Reads each series of a filter's calls or runs over time, however they ended. */
export async function seriesCounter(
  scope: QueryScope,
  filter: TraceFilter,
  selection: Selection,
): Promise<SeriesCounter> {
  const [sql, unit] = [scope.db.reader, unitOf(filter)];
  const kinds = [unit];
  const [also, countedName] = await Promise.all([searchTest(scope, selection, kinds), readCountedNames(scope)]);
  const inPlace = selection.facetConditions.flatMap(([key, condition]) =>
    isOneOf(PLACE_KEYS, key) ? [condition] : [],
  );
  const isCounted = joined(sql, [selection.baseCondition, sql`s.kind = ${unit}`, ...inPlace], "and");
  // A dimension that is still catching up would seem to have arrived where it has got to.
  const series = new SeriesNumbers(filter, caughtUpNames(scope.project), countedName);

  async function count(window: TimeWindow, retained: TimeWindow, bucketMs: number): Promise<Period[]> {
    const periods: Period[] = [];
    const query = { series: isCounted, columns: [sql`s.id`], bucketMs, bare: true };
    await readEntryCounts(scope, { ...selection, window, retained }, query, (table) => {
      const isInPlace = positionMatcher(table, filter, { kinds, keys: PLACE_KEYS, also });
      return (startMs, block) => {
        const period = gather(startMs, block, isInPlace);
        series.renumber(table, period.series);
        if (period.series.length > 0) periods.push(period);
      };
    });
    return periods;
  }
  return { series, count };
}
