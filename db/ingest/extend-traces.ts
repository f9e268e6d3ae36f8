import { type Columns, copyRows, withRows } from "../core/bulk";
import { deriveRows } from "./derived-rows";
import { readStoredCopies } from "./read-stored";
import { type IncomingSpan, replaces, type SpanRow, spanColumns } from "./span-rows";
import { MAX_SPANS_DERIVED_AT_ONCE, type TraceWriter } from "./trace-writer";

export const MAX_SPANS_PER_TRACE = 50_000;

export interface SentTrace {
  traceId: string;
  /** No span twice. */
  sent: IncomingSpan[];
}

export interface StoreResult {
  stored: number;
  /** Turned away because their trace is full. The rest of the batch were duplicates. */
  overLimit: number;
}

interface Growth {
  traceId: string;
  /** New spans, and copies that win over the stored one. */
  winners: IncomingSpan[];
  replaced: SpanRow[];
  overLimit: number;
}

const identityOf = (row: SpanRow): string => row.traceId + row.spanId;

function growthOf({ traceId, sent }: SentTrace, copies: Map<string, SpanRow>, spanCount: number): Growth {
  const growth: Growth = { traceId, winners: [], replaced: [], overLimit: 0 };
  let room = MAX_SPANS_PER_TRACE - spanCount;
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

/** Notes only what finding the new spans needs, and leaves the rest for when the trace is settled. */
async function leaveUnsettled({ sql, projectId }: TraceWriter, growths: Growth[]): Promise<void> {
  const startsMs = ({ winners }: Growth): number[] => winners.map(({ row }) => row.startUs / 1000);
  const columns: Columns<Growth> = {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", (growth) => growth.traceId],
    first: ["epoch_ms", (growth) => Math.floor(Math.min(...startsMs(growth)))],
    last: ["epoch_ms", (growth) => Math.ceil(Math.max(...startsMs(growth)))],
    added: ["int", ({ winners, replaced }) => winners.length - replaced.length],
  };
  await withRows(
    sql,
    columns,
    growths,
    (_, select) => `
    update traces t
    set first_span_time = least(first_span_time, first), last_span_time = greatest(last_span_time, last),
      span_count = span_count + added, derive_at = least(derive_at, now())
    from (${select}) grown where t.trace_id = grown.trace_id and t.project_id = grown.project_id`,
  );
}

/** Adds spans to traces that are stored already and locked. The work for a long trace depends only on what was sent. */
export async function extendTraces(writer: TraceWriter, traces: SentTrace[]): Promise<StoreResult> {
  if (traces.length === 0) return { stored: 0, overLimit: 0 };
  const { sql, projectId, catalog } = writer;
  const ids = traces.map(({ traceId }) => traceId);
  const longRows = await sql<{ id: string; spans: number }[]>`
    select replace(trace_id::text, '-', '') as id, span_count as spans from traces
    where project_id = ${projectId} and trace_id = any(${ids}::uuid[]) and span_count > ${MAX_SPANS_DERIVED_AT_ONCE}`;
  const long = new Map(longRows.map(({ id, spans }) => [id, spans]));
  const short = await writer.readBack(ids.filter((id) => !long.has(id)));

  const mayBeStored = ({ traceId, spanId }: SpanRow): boolean => short.get(traceId)?.spans.has(spanId) ?? true;
  const suspects = traces.flatMap(({ sent }) => sent.map(({ row }) => row).filter(mayBeStored));
  const copies = new Map((await readStoredCopies(sql, projectId, suspects)).map((row) => [identityOf(row), row]));
  const growths = traces.map((trace) => growthOf(trace, copies, long.get(trace.traceId) ?? 0));
  const grown = growths.filter(({ winners }) => winners.length > 0);

  const rows = grown.flatMap(({ winners }) => winners.map(({ row }) => row));
  await deleteSpans(
    writer,
    grown.flatMap(({ replaced }) => replaced),
  );
  await copyRows(sql, "spans", spanColumns(projectId), rows);
  await leaveUnsettled(
    writer,
    grown.filter(({ traceId }) => long.has(traceId)),
  );
  await writer.replace(
    grown.flatMap(({ traceId, winners }) => {
      const stored = short.get(traceId);
      if (!stored) return [];
      for (const { span } of winners) stored.spans.set(span.spanId, span);
      return deriveRows(catalog, traceId, [...stored.spans.values()], stored.logs);
    }),
  );
  return { stored: rows.length, overLimit: growths.reduce((total, { overLimit }) => total + overLimit, 0) };
}
