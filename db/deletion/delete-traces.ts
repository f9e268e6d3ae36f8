import type { Database, Sql } from "../core/connect";
import { noteDeletion } from "../counts/counter-ledger";
import { lockTraces } from "../ingest/lock-traces";
import { TraceWriter } from "../ingest/trace-writer";
import { requestSweep } from "./sweep";

export const TRACES_PER_DELETE = 500;

/** They go with their trace, and have no index that leads with the project. No foreign key points to them. */
export const DELETED_BY_TRACE: string[] = ["traces", "spans", "entries", "span_logs"];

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
  return TraceWriter.run(db, projectId, async (writer) => {
    const stored = await lockTraces(writer.sql, projectId, traceIds);
    await writer.replace(new Map((await writer.open(traceIds)).map((trace) => [trace, null])));
    await purgeTraces(writer.sql, projectId, traceIds);
    if (stored > 0) await Promise.all([requestSweep(writer.sql, projectId), noteDeletion(writer.sql, projectId)]);
    return stored;
  });
}
