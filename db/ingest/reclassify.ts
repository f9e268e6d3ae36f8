import { RULES_VERSION } from "@/lib/spans/derive-trace";
import type { Database } from "../connect";
import { lockTraces } from "./lock-traces";
import { TraceWriter } from "./trace-writer";

const TRACES_PER_BATCH = 500;
/** Ends a batch early, so that long traces cannot fill the memory. */
const SPANS_PER_BATCH = 20_000;

/**
 * Derives the project's next traces again by the current rules, and notes how far it got in the same transaction.
 * Returns how many it did, which is 0 at the end.
 */
export function reclassifyBatch(db: Database, projectId: number): Promise<number> {
  return TraceWriter.run(db, db.writer, projectId, async (writer) => {
    const { sql } = writer;
    const [progress] = await sql<{ after: string }[]>`
      select after_trace_id as after from reclassify_progress where project_id = ${projectId} and rules_version = ${RULES_VERSION}`;
    const next = await sql<{ id: string; spans: number }[]>`
      select replace(trace_id::text, '-', '') as id, span_count as spans from traces
      where project_id = ${projectId} ${progress ? sql`and trace_id > ${progress.after}` : sql``}
      order by trace_id limit ${TRACES_PER_BATCH}`;
    const ids: string[] = [];
    let spans = 0;
    for (const trace of next) {
      ids.push(trace.id);
      spans += trace.spans;
      if (spans >= SPANS_PER_BATCH) break;
    }
    await lockTraces(sql, projectId, ids);
    await writer.derive(ids);
    const last = ids.at(-1);
    if (last) {
      await sql`
        insert into reclassify_progress values (${projectId}, ${RULES_VERSION}, ${last})
        on conflict (project_id) do update set rules_version = excluded.rules_version, after_trace_id = excluded.after_trace_id`;
    }
    return ids.length;
  });
}

/** Forgets the places reached, so that the next run starts from the beginning. */
export async function finishReclassify(db: Database): Promise<void> {
  await db.writer`delete from reclassify_progress`;
}
