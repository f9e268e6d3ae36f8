import type { QueryScope } from "../core/scope";
import type { Fragment } from "./selection";

/** The rows of `traces` that began before an instant and have an entry at or after it. Each half has its index. */
export function tracesCrossing({ db, project }: QueryScope, instant: Date): Fragment {
  const sql = db.reader;
  const crossing = sql`select * from traces where project_id = ${project.id} and start_time < ${instant} and last_entry_time >= ${instant}`;
  return sql`(
    ${crossing} and last_entry_time - start_time > interval '1 minute'
    union all
    ${crossing} and last_entry_time - start_time <= interval '1 minute' and start_time >= ${instant}::timestamptz - interval '1 minute')`;
}
