import { floorTo, HOUR_MS, type TimeWindow } from "@/lib/base/time";
import type { QueryScope } from "../core/scope";
import { ENTRY_SUMS, TALLIED_COLUMNS } from "./changes";
import { entriesCrossing, entryTime, inWindow } from "./entry-time";
import type { CountQuery, CountSources } from "./read-counts";
import { splitByGrain } from "./segments";
import { type Fragment, joined, type Selection } from "./selection";

/** Counts go by the start. An entry that ended across an edge is taken from where it began and added where it ended. */
function movedToTheirEnds(scope: QueryScope, selection: Selection, bucketMs?: number): Fragment {
  const sql = scope.db.reader;
  const { from, to } = selection.retained;
  return sql`
    select move.bucket, series_id, move.sign, ${sql.unsafe(TALLIED_COLUMNS.map((column) => `move.sign * (${ENTRY_SUMS[column]})`).join(", "))}
    from ${entriesCrossing(scope, selection, bucketMs)} e,
      unnest(array[e.start_time, ${entryTime(sql, selection)}], array[-1, 1]::bigint[]) as move (bucket, sign)
    where move.bucket >= ${from} and move.bucket < ${to}`;
}

/** Past the retention only whole hours are left, so an end that lies there moves out to one. */
export function historyWindow({ window: { from, to }, retained }: Selection): TimeWindow {
  if (from >= retained.from) return { from, to };
  const hourEnd = floorTo(+to + HOUR_MS - 1, HOUR_MS);
  return { from: floorTo(from, HOUR_MS), to: +hourEnd - HOUR_MS < +retained.from ? hourEnd : to };
}

/** Adds up rows of (bucket, series_id, entries, sums) into one block a bucket. */
function asBlocks({ db }: QueryScope, rows: Fragment, { series, columns, eachSeries, bucketMs }: CountQuery): Fragment {
  const sql = db.reader;
  const bucket = bucketMs
    ? sql`date_bin(${bucketMs}::float8 * interval '1 millisecond', c.bucket, 'epoch')`
    : sql`'epoch'::timestamptz`;
  const groups = [sql`${bucket} as bucket`, ...(eachSeries ? [sql`s.id`] : columns)];
  const sums = ["entries", ...TALLIED_COLUMNS].map((column) => `coalesce(sum(${column}::float8), 0)`);
  return sql`
    select date_part('epoch', bucket) * 1000 as "startMs", string_agg(numbers, ',') as numbers, json_agg(member) as ids
    from (
      select ${joined(sql, groups, ",")}, min(s.id) as member, concat_ws(',', min(s.id), ${sql.unsafe(sums.join(", "))}) as numbers
      from (${rows}) c join series s on s.id = c.series_id
      where ${series}
      group by ${sql.unsafe(groups.map((_, index) => index + 1).join(", "))}
    ) grouped
    group by bucket`;
}

/** Beside the stored counts: the entries at the ragged ends, the changes that wait, and what going by the end moves. */
export function entrySources(scope: QueryScope, selection: Selection, query: CountQuery): CountSources {
  const { bucketMs, history } = query;
  const { db, project, now } = scope;
  const { retained, entryCondition } = selection;
  const sql = db.reader;
  const fromEntries = ({ from, to }: TimeWindow, timing: Selection): Fragment => sql`
    select ${entryTime(sql, timing)} as bucket, series_id, 1::bigint as entries, ${sql.unsafe(TALLIED_COLUMNS.map((column) => `(${ENTRY_SUMS[column]})::bigint as ${column}`).join(", "))}
    from entries e
    where project_id = ${project.id} and ${inWindow(sql, timing, { from: from > retained.from ? from : retained.from, to })}
      and ${entryCondition ?? sql`true`}`;

  const all = entryCondition
    ? [{ ...retained, grainMinutes: null }]
    : splitByGrain(history ? historyWindow(selection) : retained, now, bucketMs);
  const segments = all.filter((segment) => segment.grainMinutes);
  // Beside stored counts, the ragged ends go by the start as those do, and all are moved together.
  const timing: Selection = segments.length > 0 ? { ...selection, at: "start" } : selection;
  const sources = all.filter((segment) => !segment.grainMinutes).map((segment) => fromEntries(segment, timing));
  if (segments.length > 0) {
    const within = segments.map(({ from, to }) => sql`(bucket >= ${from} and bucket < ${to})`);
    sources.push(sql`
      select bucket, series_id, entries, ${sql.unsafe(TALLIED_COLUMNS.join(", "))} from entry_count_changes
      where project_id = ${project.id} and (${joined(sql, within, "or")})`);
    if (selection.at === "end") sources.push(movedToTheirEnds(scope, selection, bucketMs));
  }
  return { segments, unstored: sources.length > 0 ? asBlocks(scope, joined(sql, sources, "union all"), query) : null };
}
