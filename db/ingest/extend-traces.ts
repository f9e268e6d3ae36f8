import { type Columns, withRows } from "../core/bulk";
import { derivesAtOnce } from "./pace";
import { readStoredCopies } from "./read-stored";
import { type IncomingSpan, replaces, type SpanRow } from "./span-rows";
import type { OpenTrace, SentTrace, TraceWriter } from "./trace-writer";

export const MAX_SPANS_PER_TRACE = 50_000;

export interface StoreResult {
  stored: number;
  /** Turned away because their trace is full. The rest of the batch were duplicates. */
  overLimit: number;
}

interface Piece {
  trace: OpenTrace;
  sent: IncomingSpan[];
}

interface Growth {
  trace: OpenTrace;
  /** New spans, and copies that win over the stored one. */
  winners: IncomingSpan[];
  replaced: SpanRow[];
  overLimit: number;
}

const identityOf = (row: SpanRow): string => row.traceId + row.spanId;

function growthOf({ trace, sent }: Piece, copies: Map<string, SpanRow>): Growth {
  const growth: Growth = { trace, winners: [], replaced: [], overLimit: 0 };
  let room = MAX_SPANS_PER_TRACE - trace.spanCount;
  for (const incoming of sent) {
    const copy = copies.get(identityOf(incoming.row));
    if (copy && !replaces(incoming.row, copy)) continue;
    if (copy) growth.replaced.push(copy);
    if (copy || room-- > 0) growth.winners.push(incoming);
    else growth.overLimit++;
  }
  return growth;
}

async function deleteSpans({ sql, projectId }: TraceWriter, rows: SpanRow[]): Promise<void> {
  const columns: Columns<SpanRow> = {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", (row) => row.traceId],
    span_id: ["hex", (row) => row.spanId],
    start_time: ["epoch_us", (row) => row.startUs],
  };
  await withRows(sql, columns, rows, (names, select) => `delete from spans where (${names}) in (${select})`);
}

/** Only a span that may be stored already is looked up. */
async function findCopies({ sql, projectId }: TraceWriter, pieces: Piece[]): Promise<Map<string, SpanRow>> {
  const suspects = pieces.flatMap(({ trace, sent }) =>
    sent.map(({ row }) => row).filter(({ spanId }) => trace.contents?.has(spanId) ?? true),
  );
  return new Map((await readStoredCopies(sql, projectId, suspects)).map((row) => [identityOf(row), row]));
}

function toDeriveAtOnce(pieces: Piece[]): Set<OpenTrace> {
  const isAtOnce = derivesAtOnce();
  const chosen = pieces.filter(({ trace: { spanCount, isClosed }, sent }) => {
    const bringsRoot = !isClosed && sent.some(({ row }) => row.parentSpanId === null);
    return isAtOnce({ spanCount, records: sent.length, bringsRoot });
  });
  return new Set(chosen.map(({ trace }) => trace));
}

/** Adds spans to traces that are stored already and locked. The work for a long trace depends only on what was sent. */
export async function extendTraces(writer: TraceWriter, traces: SentTrace[]): Promise<StoreResult> {
  if (traces.length === 0) return { stored: 0, overLimit: 0 };
  const sentById = new Map(traces.map(({ traceId, sent }) => [traceId, sent]));
  const opened = await writer.open([...sentById.keys()]);
  const pieces = opened.map((trace) => ({ trace, sent: sentById.get(trace.traceId) ?? [] }));
  const atOnce = toDeriveAtOnce(pieces);
  await writer.load([...atOnce]);
  const copies = await findCopies(writer, pieces);
  const growths = pieces.map((piece) => growthOf(piece, copies));
  const grown = growths
    .filter(({ winners }) => winners.length > 0)
    .map(({ trace, winners, replaced }) => {
      trace.contents?.addSent(winners);
      return { trace, rows: winners.map(({ row }) => row), added: winners.length - replaced.length };
    });

  const rows = grown.flatMap((growth) => growth.rows);
  await deleteSpans(
    writer,
    growths.flatMap(({ replaced }) => replaced),
  );
  await writer.insertSpans(rows);
  await writer.postpone(grown.filter(({ trace }) => !atOnce.has(trace)));
  await writer.refresh(grown.flatMap(({ trace }) => (atOnce.has(trace) ? trace : [])));
  writer.remember(growths.flatMap(({ trace, winners }) => (winners.length > 0 ? [] : trace)));
  return { stored: rows.length, overLimit: growths.reduce((total, { overLimit }) => total + overLimit, 0) };
}
