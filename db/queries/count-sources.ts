import type { TimeWindow } from "@/lib/traces/time-range";
import { TOKEN_COLUMNS } from "../counts/changes";
import { type Segment, segmentsOf } from "../counts/segments";
import type { QueryScope } from "./scope";
import { type Fragment, joined, type Selection } from "./selection";

/** The two add up to a selection's window. */
export interface CountSources {
  /** What the stored counts cover. */
  segments: Segment[];
  /** Of (bucket, series_id, entries, token sums): the entries at the ragged ends, and the changes that wait. Null if the window is empty. */
  rows: Fragment | null;
}

export function countSources(
  { db, project, now }: QueryScope,
  { window, retained, entryCondition }: Selection,
  { bucketMs, history = false }: { bucketMs?: number; history?: boolean },
): CountSources {
  const sql = db.reader;
  const fromEntries = ({ from, to }: TimeWindow): Fragment => sql`
    select start_time as bucket, series_id, 1::bigint as entries, ${sql.unsafe(TOKEN_COLUMNS.map((column) => `${column}::bigint`).join(", "))}
    from entries e
    where project_id = ${project.id} and start_time >= ${from > retained.from ? from : retained.from} and start_time < ${to}
      and ${entryCondition ?? sql`true`}`;

  const all = entryCondition
    ? [{ ...retained, grainMinutes: null }]
    : segmentsOf(history ? window : retained, now, bucketMs);
  const segments = all.filter((segment) => segment.grainMinutes);
  const sources = all.filter((segment) => !segment.grainMinutes).map(fromEntries);
  if (segments.length > 0) {
    const within = segments.map(({ from, to }) => sql`(bucket >= ${from} and bucket < ${to})`);
    sources.push(sql`
      select bucket, series_id, entries, ${sql.unsafe(TOKEN_COLUMNS.join(", "))} from entry_count_changes
      where project_id = ${project.id} and (${joined(sql, within, "or")})`);
  }
  return { segments, rows: sources.length > 0 ? joined(sql, sources, "union all") : null };
}
