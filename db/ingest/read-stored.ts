import type { StoredLog } from "@/lib/spans/types";
import type { Sql } from "../connect";
import { SELECT_SPAN, SELECT_SPAN_FACTS, type SpanRow } from "./span-rows";

export function groupByTrace<Row extends { traceId: string }>(rows: readonly Row[]): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(row.traceId);
    if (group) group.push(row);
    else groups.set(row.traceId, [row]);
  }
  return groups;
}

// "offset 0" keeps each look-up on the primary key, also in a new partition that has no statistics yet.

/** With `facts`, rows lack the columns that only the trace's page needs. */
export async function readSpans(
  sql: Sql,
  projectId: number,
  traceIds: string[],
  columns: "facts" | "all",
): Promise<Map<string, SpanRow[]>> {
  const rows = await sql<SpanRow[]>`
    select ${sql.unsafe(columns === "all" ? SELECT_SPAN : SELECT_SPAN_FACTS)}
    from traces t, lateral (
      select * from spans
      where trace_id = t.trace_id and project_id = t.project_id and start_time between t.first_span_time and t.last_span_time
      offset 0
    ) s
    where t.project_id = ${projectId} and t.trace_id = any(${traceIds}::uuid[])`;
  return groupByTrace(rows);
}

/** The copies of these spans that are stored already, whatever their start time. */
export async function readStoredCopies(sql: Sql, projectId: number, spans: SpanRow[]): Promise<SpanRow[]> {
  return await sql<SpanRow[]>`
    select ${sql.unsafe(SELECT_SPAN)}
    from unnest(${spans.map((span) => span.traceId)}::uuid[], ${spans.map((span) => span.spanId)}::text[]) as sent (trace_id, span_id),
    lateral (select * from traces where trace_id = sent.trace_id and project_id = ${projectId} offset 0) t,
    lateral (
      select * from spans
      where trace_id = t.trace_id and span_id = decode(sent.span_id, 'hex') and project_id = t.project_id
        and start_time between t.first_span_time and t.last_span_time
      offset 0
    ) s`;
}

export async function readLogs(sql: Sql, projectId: number, traceIds: string[]): Promise<Map<string, StoredLog[]>> {
  const rows = await sql<{ traceId: string; spanId: string; timeUs: number; facts: string; content: string | null }[]>`
    select replace(trace_id::text, '-', '') as "traceId", encode(span_id, 'hex') as "spanId", time_us::float8 as "timeUs", facts, content
    from span_logs where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[])
    order by time_us, hash`;
  return groupByTrace(
    rows.map((row) => ({
      ...row,
      facts: JSON.parse(row.facts),
      content: row.content ? JSON.parse(row.content) : undefined,
    })),
  );
}
