import { type RunRecord, runRecordOf } from "@/lib/causes/fit/run-record";
import type { TraceFilter } from "@/lib/model/filter";
import { deriveTrace } from "@/lib/spans/derive-trace";
import type { QueryScope } from "../core/scope";
import { readLogs, readSpans } from "../ingest/read-stored";
import { listTraces } from "../traces/trace-list";

const MOST_RUNS = 100;
const MOST_SPANS = 5000;

/** The newest traces that match, oldest first. Past the first, it stops before their spans pass a bound. */
export async function newestRuns(scope: QueryScope, filter: TraceFilter): Promise<RunRecord[]> {
  const { db, project } = scope;
  const { traces } = await listTraces(scope, filter, { limit: MOST_RUNS });
  let spanCount = 0;
  const rows = traces.filter((trace, index) => {
    spanCount += trace.spanCount;
    return index === 0 || spanCount <= MOST_SPANS;
  });
  const ids = rows.map(({ traceId }) => traceId);
  if (ids.length === 0) return [];
  const [{ byTrace }, logs] = await Promise.all([
    readSpans(db.reader, project.id, ids, "facts"),
    readLogs(db.reader, project.id, ids),
  ]);
  return rows.toReversed().flatMap(({ traceId, startTime }) => {
    const stored = byTrace.get(traceId) ?? [];
    const spans = deriveTrace(
      stored.map(({ span }) => span),
      logs.get(traceId) ?? [],
    );
    return stored.length > 0 ? [runRecordOf(traceId, startTime, spans)] : [];
  });
}
