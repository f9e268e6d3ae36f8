import { groupBy } from "@/lib/base/group-by";
import type { Database } from "../core/connect";
import { lockTraces } from "./lock-traces";
import { TraceWriter } from "./trace-writer";

const TRACES_PER_READ = 5000;
/** Ingest may wait for these traces' locks, so a transaction takes only about this many spans. */
const SPANS_PER_BATCH = 2000;

interface DueTrace {
  traceId: string;
  projectId: number;
  spans: number;
}

function batchesOf(traces: DueTrace[]): string[][] {
  let spans = 0;
  const batches = groupBy(traces, (trace) => {
    spans += trace.spans;
    return Math.floor(spans / SPANS_PER_BATCH);
  });
  return [...batches.values()].map((batch) => batch.map(({ traceId }) => traceId));
}

async function settle(writer: TraceWriter, traceIds: string[], now: Date): Promise<void> {
  const { sql, projectId } = writer;
  await lockTraces(sql, projectId, traceIds);
  // Another copy of the app may have been first.
  const due = await sql<{ id: string }[]>`
    update traces set derive_at = null
    where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[]) and derive_at <= greatest(${now}, now())
    returning replace(trace_id::text, '-', '') as id`;
  await writer.derive(
    due.map(({ id }) => id),
    now,
  );
}

/** Derives the long traces that have grown, and the runs that have waited long enough for their root. */
export async function settleTraces(db: Database, now: Date = new Date()): Promise<void> {
  const due = await db.writer<DueTrace[]>`
    select replace(trace_id::text, '-', '') as "traceId", project_id as "projectId", span_count as spans
    from traces where derive_at <= greatest(${now}, now()) order by derive_at limit ${TRACES_PER_READ}`;
  for (const [projectId, traces] of groupBy(due, (trace) => trace.projectId)) {
    for (const ids of batchesOf(traces)) await TraceWriter.run(db, projectId, (writer) => settle(writer, ids, now));
  }
  if (due.length === TRACES_PER_READ) await settleTraces(db);
}
