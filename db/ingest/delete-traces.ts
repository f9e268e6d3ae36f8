import type { Database, Sql } from "../connect";
import { TraceWriter } from "./trace-writer";

export const TRACES_PER_DELETE = 500;

/** Deletes these locked traces with all their rows, leaving the counts as they are. Returns their latest span's start. */
export async function purgeTraces(sql: Sql, projectId: number, traceIds: string[]): Promise<Date | null> {
  const these = sql`project_id = ${projectId} and trace_id = any(${traceIds}::uuid[])`;
  const [{ first, last }] = await sql<[{ first: Date | null; last: Date | null }]>`
    with purged as (delete from traces where ${these} returning *)
    select least(min(first_span_time), min(start_time)) as first, max(last_span_time) as last from purged`;
  if (!first || !last) return null;
  await sql`delete from spans where ${these} and start_time between ${first} and ${last}`;
  await sql`delete from entries where ${these} and start_time between ${first} and ${last}`;
  await sql`delete from span_logs where ${these}`;
  return last;
}

/** Deletes traces as if they had never come: the counts lose them too. Returns how many there were. */
export function deleteTraces(db: Database, projectId: number, traceIds: string[]): Promise<number> {
  return TraceWriter.run(db, db.writer, projectId, async (writer) => {
    const locked = await writer.sql<{ id: string }[]>`
      select trace_id as id from traces where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[]) order by trace_id for update`;
    // A trace that arrives after the lock was asked for is left whole.
    const ids = locked.map((row) => row.id);
    await writer.removeEntries(ids);
    await purgeTraces(writer.sql, projectId, ids);
    return ids.length;
  });
}
