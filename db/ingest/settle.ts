import type postgres from "postgres";
import type { Database } from "../core/connect";
import { TraceWriter } from "./trace-writer";

/**
 * Derives the long traces that have grown since they were last derived, in one project or all. Lists and counts call
 * this first, so they never lag; a job calls it so that little is left for them.
 */
export async function settleTraces(db: Database, pool: postgres.Sql, projectId?: number): Promise<void> {
  const unsettled = await pool<{ traceId: string; projectId: number }[]>`
    select replace(trace_id::text, '-', '') as "traceId", project_id as "projectId" from traces
    where unsettled ${projectId === undefined ? pool`` : pool`and project_id = ${projectId}`}`;
  for (const trace of unsettled) {
    await TraceWriter.run(db, pool, trace.projectId, async (writer) => {
      const locked = await writer.sql`
        select from traces where trace_id = ${trace.traceId} and project_id = ${trace.projectId} and unsettled for update`;
      if (locked.count > 0) await writer.derive([trace.traceId]);
    });
  }
}
