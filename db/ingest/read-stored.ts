import type postgres from "postgres";
import { groupBy } from "@/lib/base/group-by";
import type { SpanDimensions, StoredLog, StoredSpan } from "@/lib/spans/types";
import type { Sql } from "../core/connect";
import { isEntryOfTrace } from "../core/entry-of-trace";
import { type Resource, type SpanRow, toStoredSpan } from "./span-rows";
import { type Derived, type Digests, TraceContents } from "./trace-memory";

const SELECT_SPAN_FACTS = `
  replace(s.trace_id::text, '-', '') as "traceId", encode(s.span_id, 'hex') as "spanId",
  encode(s.parent_span_id, 'hex') as "parentSpanId", s.name, (extract(epoch from s.start_time) * 1000000)::float8 as "startUs",
  s.duration_us::float8 as "durationUs", s.ahead_ms as "aheadMs", s.errored, s.resource_id::float8 as "resourceId", s.facts`;
const SELECT_SPAN = `${SELECT_SPAN_FACTS}, s.end_nanos as "endNanos", s.details, s.content`;

export interface StoredSpans {
  byTrace: Map<string, { traceId: string; span: StoredSpan; resourceId: number }[]>;
  resources: Resource[];
}

/** What a trace's row says before it is written again. */
export interface TraceRow extends Derived {
  /** The transaction that wrote it. */
  version: string;
  spanCount: number;
  deriveAtMs: number | null;
}

// "offset 0" and "is true" keep each look-up on its key, also in a new partition or project that has no statistics yet.

/** Many ids would make the planner read the whole table. It takes a subquery to hold ten, but Citus sends that to every shard. */
export function anyTrace(sql: Sql, traceIds: string[]): postgres.Fragment {
  const ids = sql`${`{${traceIds}}`}::text::uuid[]`;
  return traceIds.length > 10 ? sql`any(array(select unnest(${ids})))` : sql`any(${traceIds}::uuid[])`;
}

export async function readTraceRows(sql: Sql, projectId: number, traceIds: string[]): Promise<TraceRow[]> {
  if (traceIds.length === 0) return [];
  return await sql<TraceRow[]>`
    select replace(trace_id::text, '-', '') as "traceId", xmin::text as version, span_count as "spanCount", has_root as "isClosed",
      round(date_part('epoch', start_time) * 1000) as "startMs", round(date_part('epoch', last_entry_time) * 1000) as "lastEntryMs",
      series::text, date_part('epoch', derive_at) * 1000 as "deriveAtMs"
    from traces where trace_id = ${anyTrace(sql, traceIds)} and (project_id = ${projectId}) is true`;
}

async function readSpanRows(
  sql: Sql,
  projectId: number,
  traceIds: string[],
  columns: "facts" | "all",
): Promise<{ rows: SpanRow[]; resources: Resource[]; dimensions: Map<number, SpanDimensions | undefined> }> {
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
  return { rows, resources, dimensions };
}

/** With `facts`, spans lack the attributes, events and content that only the trace's page needs. */
export async function readSpans(
  sql: Sql,
  projectId: number,
  traceIds: string[],
  columns: "facts" | "all",
): Promise<StoredSpans> {
  const { rows, resources, dimensions } = await readSpanRows(sql, projectId, traceIds, columns);
  const spans = rows.map((row) => ({
    traceId: row.traceId,
    resourceId: row.resourceId,
    span: toStoredSpan(row, dimensions.get(row.resourceId)),
  }));
  return { byTrace: groupBy(spans, (row) => row.traceId), resources };
}

export async function readDigests(sql: Sql, projectId: number, traceIds: string[]): Promise<Map<string, Digests>> {
  if (traceIds.length === 0) return new Map();
  const rows = await sql<{ traceId: string; digests: Digests }[]>`
    select replace(t.trace_id::text, '-', '') as "traceId", e.digests
    from traces t, lateral (
      select coalesce(json_agg(digest), '[]') as digests from entries e where ${isEntryOfTrace(sql)}
    ) e
    where t.project_id = ${projectId} and t.trace_id = any(${traceIds}::uuid[])`;
  return new Map(rows.map(({ traceId, digests }) => [traceId, digests]));
}

export async function readContents(sql: Sql, projectId: number, ids: string[]): Promise<Map<string, TraceContents>> {
  if (ids.length === 0) return new Map();
  const [{ rows, dimensions }, digests] = await Promise.all([
    readSpanRows(sql, projectId, ids, "facts"),
    readDigests(sql, projectId, ids),
  ]);
  const traces = new Map(ids.map((id) => [id, new TraceContents()]));
  for (const row of rows) traces.get(row.traceId)?.add(row, dimensions.get(row.resourceId));
  for (const [id, contents] of traces) {
    contents.digests = digests.get(id) ?? [];
    contents.mayHaveLogs = true;
  }
  return traces;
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
  if (traceIds.length === 0) return new Map();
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
