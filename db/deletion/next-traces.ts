import type { Sql } from "../core/connect";

const TRACES_PER_BATCH = 500;
/** Ends a batch early, so that long traces cannot fill the memory or hold up ingest. */
const SPANS_PER_BATCH = 5000;

/** One batch of a walk through all of a project's traces. */
export async function nextTraces(sql: Sql, projectId: number, after?: string | null): Promise<string[]> {
  const next = await sql<{ id: string; spans: number }[]>`
    select replace(trace_id::text, '-', '') as id, span_count as spans from traces
    where project_id = ${projectId} ${after ? sql`and trace_id > ${after}` : sql``}
    order by trace_id limit ${TRACES_PER_BATCH}`;
  const ids: string[] = [];
  let spans = 0;
  for (const trace of next) {
    ids.push(trace.id);
    spans += trace.spans;
    if (spans >= SPANS_PER_BATCH) break;
  }
  return ids;
}
