import type { Database } from "../core/connect";
import { extendTraces, type StoreResult } from "./extend-traces";
import { type IncomingSpan, replaces } from "./span-rows";
import { TraceWriter } from "./trace-writer";
import { writeExpected } from "./write-expected";

/** Each trace's spans by id, keeping the winner where the batch holds a span twice. */
function distinctByTrace(spans: IncomingSpan[]): Map<string, Map<string, IncomingSpan>> {
  const traces = new Map<string, Map<string, IncomingSpan>>();
  for (const incoming of spans) {
    const { traceId, spanId } = incoming.row;
    const trace = traces.get(traceId) ?? new Map<string, IncomingSpan>();
    traces.set(traceId, trace);
    const other = trace.get(spanId);
    if (!other || replaces(incoming.row, other.row)) trace.set(spanId, incoming);
  }
  return traces;
}

/** Commits a batch of a few thousand spans at most. What is stored depends only on the set of spans received. */
export function storeSpans(db: Database, projectId: number, spans: IncomingSpan[]): Promise<StoreResult> {
  const traces = [...distinctByTrace(spans)].map(([traceId, byId]) => ({ traceId, sent: [...byId.values()] }));
  return TraceWriter.run(db, projectId, async (writer) => {
    for (const { resource } of spans) writer.catalog.addResource(resource);
    const written = await writeExpected(writer, traces);
    const rows = traces.flatMap(({ traceId, sent }) => (written.has(traceId) ? sent.map(({ row }) => row) : []));
    await writer.insertSpans(rows);
    const { stored, overLimit } = await extendTraces(
      writer,
      traces.filter(({ traceId }) => !written.has(traceId)),
    );
    return { stored: rows.length + stored, overLimit };
  });
}
