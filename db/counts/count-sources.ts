import { floorTo, HOUR_MS, type TimeWindow } from "@/lib/base/time";
import type { QueryScope } from "../core/scope";
import { ENTRY_SUMS, TALLIED_COLUMNS } from "./changes";
import { entriesCrossing, entryTime, inWindow } from "./entry-time";
import { splitByGrain, type WindowPart } from "./segments";
import { type Fragment, joined, type Selection } from "./selection";

/** The two add up to a selection's window. */
export interface CountSources {
  /** What the stored counts cover. */
  segments: WindowPart[];
  /** Of (bucket, series_id, entries, token sums): the entries at the ragged ends, the changes that wait, and what going by the end moves. Some are negative. Null if the window is empty. */
  rows: Fragment | null;
}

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

export function countSources(
  scope: QueryScope,
  selection: Selection,
  { bucketMs, history = false }: { bucketMs?: number; history?: boolean },
): CountSources {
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
  return { segments, rows: sources.length > 0 ? joined(sql, sources, "union all") : null };
}
