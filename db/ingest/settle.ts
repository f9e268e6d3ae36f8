import { groupBy } from "@/lib/base/group-by";
import type { Database } from "../core/connect";
import { lockTraces } from "./lock-traces";
import { type Pace, SHORT_TRACE_SPANS } from "./pace";
import { TraceWriter } from "./trace-writer";

const TRACES_PER_READ = 5000;
/** Ingest may wait for these traces' locks, so a transaction takes only about this many spans. */
const SPANS_PER_BATCH = 4000;

interface DueTrace {
  traceId: string;
  projectId: number;
  spans: number;
  deriveAtMs: number;
}

function batchesOf(traces: DueTrace[]): DueTrace[][] {
  let spans = 0;
  const batches = groupBy(traces, (trace) => {
    spans += trace.spans;
    return Math.floor(spans / SPANS_PER_BATCH);
  });
  return [...batches.values()];
}

async function settle(writer: TraceWriter, due: DueTrace[], now: Date): Promise<void> {
  const { sql, projectId } = writer;
  const dueAtMs = new Map(due.map(({ traceId, deriveAtMs }) => [traceId, deriveAtMs]));
  await lockTraces(sql, projectId, [...dueAtMs.keys()]);
  const opened = await writer.open([...dueAtMs.keys()]);
  // Another copy of the app, or a batch, may have been first.
  const isDue = groupBy(opened, ({ traceId, deriveAtMs }) => deriveAtMs === dueAtMs.get(traceId));
  writer.remember(isDue.get(false) ?? []);
  const traces = isDue.get(true) ?? [];
  await writer.load(traces);
  const expired = traces.flatMap(({ traceId, contents }) => (contents?.spanCount ? [] : traceId));
  if (expired.length > 0)
    await sql`update traces set derive_at = null where project_id = ${projectId} and trace_id = any(${expired}::uuid[])`;
  await writer.refresh(traces, now);
}

const AT_ONCE: Omit<Pace, "name" | "everyMs"> = { fromSpans: 0, belowSpans: 2 ** 31 - 1, waitMs: 0 };

/** Derives the long traces that have grown, and the runs that have waited long enough for their root. */
export async function settleTraces(db: Database, now: Date = new Date(), pace = AT_ONCE): Promise<void> {
  const due = await db.writer<DueTrace[]>`
    select replace(trace_id::text, '-', '') as "traceId", project_id as "projectId", span_count as spans,
      date_part('epoch', derive_at) * 1000 as "deriveAtMs"
    from traces
    where derive_at <= greatest(${now}, now()) and span_count >= ${pace.fromSpans} and span_count < ${pace.belowSpans}
      and (span_count <= ${SHORT_TRACE_SPANS} or derive_at <= greatest(${now}, now()) - ${pace.waitMs} * interval '1 millisecond')
    order by derive_at limit ${TRACES_PER_READ}`;
  for (const [projectId, traces] of groupBy(due, (trace) => trace.projectId)) {
    for (const batch of batchesOf(traces)) await TraceWriter.run(db, projectId, (writer) => settle(writer, batch, now));
  }
  if (due.length === TRACES_PER_READ) await settleTraces(db, new Date(), pace);
}
