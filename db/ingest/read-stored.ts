import { groupBy } from "@/lib/base/group-by";
import type { StoredLog, StoredSpan } from "@/lib/spans/types";
import type { Sql } from "../core/connect";
import { type Resource, type SpanRow, toStoredSpan } from "./span-rows";

const SELECT_SPAN_FACTS = `
  replace(s.trace_id::text, '-', '') as "traceId", encode(s.span_id, 'hex') as "spanId",
  encode(s.parent_span_id, 'hex') as "parentSpanId", s.name, (extract(epoch from s.start_time) * 1000000)::float8 as "startUs",
  s.duration_us::float8 as "durationUs", s.ahead_ms as "aheadMs", s.errored, s.resource_id::float8 as "resourceId", s.facts`;
const SELECT_SPAN = `${SELECT_SPAN_FACTS}, s.end_nanos as "endNanos", s.details, s.content`;

export interface StoredSpans {
  byTrace: Map<string, { traceId: string; span: StoredSpan; resourceId: number }[]>;
  resources: Resource[];
}

// "offset 0" keeps each look-up on an index, also in a new partition that has no statistics yet.

/** With `facts`, spans lack the attributes, events and content that only the trace's page needs. */
export async function readSpans(
  sql: Sql,
  projectId: number,
  traceIds: string[],
  columns: "facts" | "all",
): Promise<StoredSpans> {
  const rows = await sql<SpanRow[]>`
    select ${sql.unsafe(columns === "all" ? SELECT_SPAN : SELECT_SPAN_FACTS)}
    from traces t, lateral (
      select * from spans
      where trace_id = t.trace_id and project_id = t.project_id and start_time between t.first_span_time and t.last_span_time
      offset 0
    ) s
    where t.project_id = ${projectId} and t.trace_id = any(${traceIds}::uuid[])`;
  const resources = await sql<Resource[]>`
    select id::float8, attributes, dimensions from resources
    where id = any(${[...new Set(rows.map((row) => row.resourceId))]}::bigint[]) order by id`;
  const dimensions = new Map(
    resources.map((resource) => [resource.id, JSON.parse(resource.dimensions ?? "null") ?? undefined]),
  );
  const spans = rows.map((row) => ({
    traceId: row.traceId,
    resourceId: row.resourceId,
    span: toStoredSpan(row, dimensions.get(row.resourceId)),
  }));
  return { byTrace: groupBy(spans, (row) => row.traceId), resources };
}

/** The copies of these spans that are stored already, whatever their start time. */
export async function readStoredCopies(sql: Sql, projectId: number, spans: SpanRow[]): Promise<SpanRow[]> {
  if (spans.length === 0) return [];
  const byTrace = [...groupBy(spans, (row) => row.traceId)].map(([traceId, rows]) => [
    traceId,
    rows.map((row) => row.spanId),
  ]);
  const spanIds = Object.fromEntries(byTrace);
  return await sql<SpanRow[]>`
    select ${sql.unsafe(SELECT_SPAN)}
    from traces t, lateral (
      select * from spans
      where trace_id = t.trace_id and project_id = t.project_id and start_time between t.first_span_time and t.last_span_time
        and span_id = any(array(
          select decode(id, 'hex') from jsonb_array_elements_text(${sql.json(spanIds)}::jsonb -> replace(t.trace_id::text, '-', '')) as id))
      offset 0
    ) s
    where t.project_id = ${projectId} and t.trace_id = any(${Object.keys(spanIds)}::uuid[])`;
}

export async function readLogs(sql: Sql, projectId: number, traceIds: string[]): Promise<Map<string, StoredLog[]>> {
  const rows = await sql<{ traceId: string; spanId: string; timeUs: number; facts: string; content: string | null }[]>`
    select replace(trace_id::text, '-', '') as "traceId", encode(span_id, 'hex') as "spanId", time_us::float8 as "timeUs", facts, content
    from span_logs where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[])
    order by time_us, hash`;
  return groupBy(
    rows.map((row) => ({
      ...row,
      facts: JSON.parse(row.facts),
      content: row.content ? JSON.parse(row.content) : undefined,
    })),
    (log) => log.traceId,
  );
}
