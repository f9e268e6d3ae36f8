import { fromKeys } from "@/lib/base/tables";
import { MINUTE_MS } from "@/lib/base/time";
import { COUNTED_DIMENSIONS, type SeriesCounts } from "@/lib/changes/source";
import { SeriesIndex } from "@/lib/model/series-index";
import type { QueryScope } from "../core/scope";
import { ENTRY_COUNT_WIDTH } from "./blocks";
import { type CountQuery, readCounts } from "./read-counts";
import type { Fragment, Selection } from "./selection";
import { describeSeries } from "./series";

type Counts = Pick<SeriesCounts, "matches" | "minutes" | "counts"> & { id: number };

/** Each counted series over time. Both conditions are on `series s`. */
export async function countsBySeries(
  scope: QueryScope,
  selection: Selection,
  { isCounted, matches }: Record<"isCounted" | "matches", Fragment>,
  bucketMs: number,
): Promise<SeriesCounts[]> {
  const columns = [scope.db.reader`(${matches}) is true as matches`];
  const query: CountQuery = { table: "entry_counts", series: isCounted, columns, eachSeries: true, bucketMs };
  let all: Counts[] = [];
  let index = new SeriesIndex([]);
  await readCounts<{ matches: boolean }>(scope, selection, query, (groups) => {
    all = groups.flatMap(({ values, ids }) =>
      ids.map((id) => ({ id, matches: values.matches, minutes: [], counts: [] })),
    );
    index = new SeriesIndex(all.map(({ id }) => [id]));
    return (startMs, block) => {
      const minute = Math.round(startMs / MINUTE_MS);
      for (let at = 0; at < block.length; at += ENTRY_COUNT_WIDTH) {
        const position = index.positionOf(block[at] as number);
        if (position < 0) continue;
        const { minutes, counts } = all[position] as Counts;
        minutes.push(minute);
        counts.push(block[at + 1] as number);
      }
    };
  });
  const seen = all.filter(({ counts }) => counts.length > 0).map(({ id }) => id);
  return (await describeSeries(scope, seen)).map((series) => {
    const { matches, minutes, counts } = all[index.positionOf(series.id)] as Counts;
    const { outcomes, ending, cause } = series;
    // Spreading the row is several times slower, and a week has thousands.
    return Object.assign(
      fromKeys(COUNTED_DIMENSIONS, (key) => series[key]),
      { id: String(series.id), outcomes, ending, cause, matches, minutes, counts },
    );
  });
}
