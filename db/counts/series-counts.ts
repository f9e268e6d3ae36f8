import { fromKeys } from "@/lib/base/tables";
import { MINUTE_MS } from "@/lib/base/time";
import { COUNTED_DIMENSIONS, type SeriesCounts } from "@/lib/changes/source";
import type { StoredSeries } from "@/lib/model/series-table";
import type { QueryScope } from "../core/scope";
import { readEntryCounts } from "./entry-counts";
import { withCountedNames } from "./renames";
import type { Fragment, Selection } from "./selection";
import { groupSeries } from "./series";
import { ENTRY_ROW_WIDTH } from "./tallier";

function withoutCounts(series: StoredSeries, matches: boolean): SeriesCounts {
  const { outcomes, ending, cause } = series;
  // Spreading the row is several times slower, and a week has thousands.
  return Object.assign(
    fromKeys(COUNTED_DIMENSIONS, (key) => series[key]),
    { id: String(series.id), outcomes, ending, cause, matches, minutes: [], counts: [] },
  );
}

/** Each counted series over time. Both conditions are on `series s`. */
export async function countsBySeries(
  scope: QueryScope,
  selection: Selection,
  { isCounted, matches }: Record<"isCounted" | "matches", Fragment>,
  bucketMs: number,
): Promise<SeriesCounts[]> {
  const sql = scope.db.reader;
  const groups = await groupSeries<{ matches: boolean }>(sql, isCounted, [sql`(${matches}) is true as matches`]);
  const counted = new Map(groups.flatMap(({ values, ids }) => ids.map((id) => [id, values.matches] as const)));
  const met = new Map<number, SeriesCounts | null>();
  await readEntryCounts(scope, selection, { series: isCounted, columns: [sql`s.id`], bucketMs }, ({ rows }) => {
    function meet(position: number): SeriesCounts | null {
      const series = rows[position];
      const own = series && counted.has(series.id) ? withoutCounts(series, counted.get(series.id) === true) : null;
      met.set(position, own);
      return own;
    }
    return (startMs, block) => {
      const minute = Math.round(startMs / MINUTE_MS);
      for (let at = 0; at < block.length; at += ENTRY_ROW_WIDTH) {
        const position = (block[at] as number) | 0;
        const known = met.get(position);
        const own = known === undefined ? meet(position) : known;
        own?.minutes.push(minute);
        own?.counts.push(block[at + 1] as number);
      }
    };
  });
  return withCountedNames(
    scope,
    [...met.values()].filter((own) => own !== null),
    "operation",
  );
}
