import { type Columns, FROM_EPOCH_MS, FROM_EPOCH_US, FROM_HEX, insertRows, withRows } from "../bulk";
import type { Database } from "../connect";
import { ensurePartitions } from "../partitions";
import { deriveRows } from "./derived-rows";
import { groupByTrace, readStoredCopies } from "./read-stored";
import { type IncomingSpan, replaces, type SpanRow, spanColumns } from "./span-rows";
import { TraceWriter } from "./trace-writer";

export const MAX_SPANS_PER_TRACE = 50_000;

export interface StoreResult {
  stored: number;
  /** Turned away because their trace is full. The rest of the batch were duplicates. */
  overLimit: number;
}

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

const identityOf = (row: SpanRow): string => row.traceId + row.spanId;

async function deleteSpans({ sql, projectId }: TraceWriter, rows: SpanRow[]): Promise<void> {
  const columns: Columns<SpanRow> = {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", (row) => row.traceId],
    span_id: ["text", (row) => row.spanId, FROM_HEX],
    start_time: ["bigint", (row) => row.startUs, FROM_EPOCH_US],
  };
  await withRows(sql, columns, rows, (names, select) => `delete from spans where (${names}) in (${select})`);
}

/** Widens the traces' bounds to the spans being added, and raises their span counts. */
async function growTraces(
  { sql, projectId }: TraceWriter,
  rows: SpanRow[],
  copies: Map<string, SpanRow>,
): Promise<void> {
  const columns: Columns<SpanRow[]> = {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", (trace) => trace[0]?.traceId],
    first: ["bigint", (trace) => Math.floor(Math.min(...trace.map((row) => row.startUs)) / 1000), FROM_EPOCH_MS],
    last: ["bigint", (trace) => Math.ceil(Math.max(...trace.map((row) => row.startUs)) / 1000), FROM_EPOCH_MS],
    added: ["int", (trace) => trace.filter((row) => !copies.has(identityOf(row))).length],
  };
  await withRows(
    sql,
    columns,
    [...groupByTrace(rows).values()],
    (_, select) => `
    update traces t
    set first_span_time = least(first_span_time, first), last_span_time = greatest(last_span_time, last), span_count = span_count + added
    from (${select}) grown where t.trace_id = grown.trace_id and t.project_id = grown.project_id and t.trace_id = any($2::uuid[])`,
  );
}

/** Adds spans to traces that are stored already and locked. */
async function addToStoredTraces(writer: TraceWriter, sent: SpanRow[]): Promise<StoreResult> {
  if (sent.length === 0) return { stored: 0, overLimit: 0 };
  const { sql, projectId } = writer;
  const [storedCopies, nearlyFull] = await Promise.all([
    readStoredCopies(sql, projectId, sent),
    sql<{ id: string; room: number }[]>`
      select replace(trace_id::text, '-', '') as id, ${MAX_SPANS_PER_TRACE}::int - span_count as room from traces
      where project_id = ${projectId} and trace_id = any(${[...new Set(sent.map((row) => row.traceId))]}::uuid[])
        and span_count > ${MAX_SPANS_PER_TRACE - sent.length}`,
  ]);
  const copies = new Map(storedCopies.map((row) => [identityOf(row), row]));
  const roomLeft = new Map(nearlyFull.map(({ id, room }) => [id, room]));
  let overLimit = 0;
  const winners = sent.filter((row) => {
    const copy = copies.get(identityOf(row));
    if (copy) return replaces(row, copy);
    const room = roomLeft.get(row.traceId) ?? Number.POSITIVE_INFINITY;
    roomLeft.set(row.traceId, room - 1);
    if (room <= 0) overLimit++;
    return room > 0;
  });
  await deleteSpans(
    writer,
    winners.flatMap((row) => copies.get(identityOf(row)) ?? []),
  );
  await insertRows(sql, "spans", spanColumns(projectId), winners);
  await growTraces(writer, winners, copies);
  await writer.noteChanged([...new Set(winners.map((row) => row.traceId))]);
  return { stored: winners.length, overLimit };
}

/** Commits a batch of a few thousand spans at most. What is stored depends only on the set of spans received. */
export async function storeSpans(db: Database, projectId: number, spans: IncomingSpan[]): Promise<StoreResult> {
  await ensurePartitions(
    db,
    spans.map(({ row }) => row.startUs / 1000),
  );
  const traces = [...distinctByTrace(spans)].map(([traceId, byId]) => ({ traceId, sent: [...byId.values()] }));
  return TraceWriter.run(db, db.writer, projectId, async (writer) => {
    for (const { resource } of spans) writer.catalog.addResource(resource);
    // Most traces come whole, so each is derived as if new, and a new one needs nothing read back.
    const newIds = await writer.insertOrLock(
      traces.map(({ traceId, sent }) =>
        deriveRows(
          writer.catalog,
          traceId,
          sent.map(({ span }) => span),
          [],
        ),
      ),
    );
    const rowsOf = (isNew: boolean): SpanRow[] =>
      traces.filter(({ traceId }) => newIds.has(traceId) === isNew).flatMap(({ sent }) => sent.map(({ row }) => row));
    const ofNewTraces = rowsOf(true);
    await insertRows(writer.sql, "spans", spanColumns(projectId), ofNewTraces);
    const { stored, overLimit } = await addToStoredTraces(writer, rowsOf(false));
    return { stored: ofNewTraces.length + stored, overLimit };
  });
}
