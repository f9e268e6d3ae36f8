import { deriveTrace } from "@/lib/spans/derive-trace";
import type { DerivedSpan } from "@/lib/spans/types";
import type { QueryScope } from "../core/scope";
import { readLogs, readSpans, readTraceRows } from "../ingest/read-stored";

const MOST_SPANS = 5000;
/** Longer traces have a bound of their own, so that one of them cannot leave all the short ones unread. */
const LONG_TRACE_SPANS = 500;

/** The spans of these traces, which come oldest first. It reads from the newest until their spans pass a bound. */
export async function deriveNewest(
  { db, project }: QueryScope,
  traces: { traceId: string }[],
): Promise<Map<string, DerivedSpan[]>> {
  const asked = [...new Set(traces.toReversed().map(({ traceId }) => traceId))];
  const rows = await readTraceRows(db.reader, project.id, asked);
  const sizes = new Map(rows.map(({ traceId, spanCount }) => [traceId, spanCount]));
  const read = { short: 0, long: 0 };
  const ids = asked.filter((traceId) => {
    const size = sizes.get(traceId) ?? 0;
    const kind = size > LONG_TRACE_SPANS ? "long" : "short";
    read[kind] += size;
    return read[kind] === size || read[kind] <= MOST_SPANS;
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
