import type { Database } from "../core/connect";
import { TraceWriter } from "./trace-writer";

/** Derives the long traces that have grown since they were last derived. Until then, lists and counts show them as they were. */
export async function settleTraces(db: Database): Promise<void> {
  const unsettled = await db.writer<{ traceId: string; projectId: number }[]>`
    select replace(trace_id::text, '-', '') as "traceId", project_id as "projectId" from traces where unsettled`;
  for (const trace of unsettled) {
    await TraceWriter.run(db, trace.projectId, async (writer) => {
      const locked = await writer.sql`
        select from traces where trace_id = ${trace.traceId} and project_id = ${trace.projectId} and unsettled for update`;
      if (locked.count > 0) await writer.derive([trace.traceId]);
    });
  }
}
