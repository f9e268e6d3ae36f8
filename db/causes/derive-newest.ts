import { deriveTrace } from "@/lib/spans/derive-trace";
import type { DerivedSpan } from "@/lib/spans/types";
import type { QueryScope } from "../core/scope";
import { readLogs, readSpans, readTraceRows } from "../ingest/read-stored";

const MOST_SPANS = 5000;

/** The spans of these traces, which come oldest first. Past the newest, it stops before their spans pass a bound. */
export async function deriveNewest(
  { db, project }: QueryScope,
  traces: { traceId: string }[],
): Promise<Map<string, DerivedSpan[]>> {
  const asked = [...new Set(traces.toReversed().map(({ traceId }) => traceId))];
  const rows = await readTraceRows(db.reader, project.id, asked);
  const sizes = new Map(rows.map(({ traceId, spanCount }) => [traceId, spanCount]));
  let spanCount = 0;
  const ids = asked.filter((traceId, index) => {
    spanCount += sizes.get(traceId) ?? 0;
    return index === 0 || spanCount <= MOST_SPANS;
  });
  if (ids.length === 0) return new Map();
  const [{ byTrace }, logs] = await Promise.all([
    readSpans(db.reader, project.id, ids, "facts"),
    readLogs(db.reader, project.id, ids),
  ]);
  return new Map(
    Array.from(byTrace, ([traceId, stored]) => [
      traceId,
      deriveTrace(
        stored.map(({ span }) => span),
        logs.get(traceId) ?? [],
      ),
    ]),
  );
}
