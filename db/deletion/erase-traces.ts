import { keptDimensions } from "@/lib/spans/dimensions";
import { keptResourceAttributes } from "@/lib/spans/resource";
import type { ContentPolicy, StoredSpan } from "@/lib/spans/types";
import { withoutContent } from "@/lib/spans/without-content";
import { withRows } from "../core/bulk";
import { type DerivedRows, deriveRows } from "../ingest/derived-rows";
import { readLogs, readSpans } from "../ingest/read-stored";
import {
  type Resource,
  type SpanRow,
  spanColumns,
  toIncomingSpan,
  toResource,
  toStoredSpan,
} from "../ingest/span-rows";
import { insertLogs } from "../ingest/store-logs";
import type { OpenTrace, TraceWriter } from "../ingest/trace-writer";

const IDENTITY = ["project_id", "trace_id", "span_id", "start_time"];
const REWRITTEN = ["name", "resource_id", "facts", "details"] as const;

/** A record's key is a hash of its text, so it is stored anew. Returns the traces that had one. */
async function eraseLogs({ sql, projectId }: TraceWriter, traceIds: string[]): Promise<string[]> {
  const rows = await sql<{ traceId: string; spanId: string; timeUs: number; facts: string }[]>`
    delete from span_logs where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[]) and content is not null
    returning replace(trace_id::text, '-', '') as "traceId", encode(span_id, 'hex') as "spanId", time_us::float8 as "timeUs", facts`;
  const telling = rows.filter(({ facts }) => facts !== "{}").map((row) => ({ ...row, facts: JSON.parse(row.facts) }));
  await insertLogs(sql, projectId, telling);
  return rows.map(({ traceId }) => traceId);
}

/** First and by itself, so that the conversations are never read into memory. */
async function eraseConversations({ sql, projectId }: TraceWriter, traceIds: string[]): Promise<string[]> {
  const rows = await sql<{ traceId: string }[]>`
    update spans set content = null
    where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[]) and content is not null
    returning replace(trace_id::text, '-', '') as "traceId"`;
  return rows.map(({ traceId }) => traceId);
}

function cleanResource(projectId: number, { attributes, dimensions }: Resource, policy: ContentPolicy): Resource {
  const kept = keptResourceAttributes(JSON.parse(attributes), policy);
  return toResource(projectId, kept, keptDimensions(JSON.parse(dimensions ?? "{}"), policy));
}

/** Gives each trace's spans as they now stand. Read back, they would lack their new resources, which are saved last. */
async function eraseNamesAndAttributes(
  writer: TraceWriter,
  traceIds: string[],
  policy: ContentPolicy,
): Promise<{ spans: Map<string, StoredSpan[]>; renamed: string[] }> {
  const { sql, projectId, catalog } = writer;
  const { byTrace, resources } = await readSpans(sql, projectId, traceIds, "all");
  const cleaned = new Map(resources.map((resource) => [resource.id, cleanResource(projectId, resource, policy)]));
  const changed: SpanRow[] = [];
  const spans = new Map<string, StoredSpan[]>([...byTrace.keys()].map((id) => [id, []]));
  for (const { traceId, span, resourceId } of [...byTrace.values()].flat()) {
    const resource = cleaned.get(resourceId) ?? toResource(projectId, {}, undefined);
    const before = toIncomingSpan(traceId, span, 0, { ...resource, id: resourceId }).row;
    const after = toIncomingSpan(traceId, withoutContent(span, policy), 0, resource).row;
    spans.get(traceId)?.push(toStoredSpan(after, JSON.parse(resource.dimensions ?? "null") ?? undefined));
    if (resource.id !== resourceId) catalog.addResource(resource);
    if (JSON.stringify(after) !== JSON.stringify(before)) changed.push(after);
  }
  const of = (table: string, columns: readonly string[]): string => columns.map((name) => `${table}.${name}`).join();
  await withRows(
    sql,
    spanColumns(projectId),
    changed,
    (_, select) => `
      update spans s set (${REWRITTEN}) = row(${of("fresh", REWRITTEN)})
      from (${select}) fresh where ${IDENTITY.map((name) => `s.${name} = fresh.${name}`).join(" and ")}`,
  );
  return { spans, renamed: changed.map(({ traceId }) => traceId) };
}

/** Leaves these locked traces as they would have been stored with capture off. */
export async function eraseTraces(writer: TraceWriter, traceIds: string[], policy: ContentPolicy): Promise<void> {
  const changed = [...(await eraseLogs(writer, traceIds)), ...(await eraseConversations(writer, traceIds))];
  const { spans, renamed } = await eraseNamesAndAttributes(writer, traceIds, policy);
  const logs = await readLogs(writer.sql, writer.projectId, traceIds);
  const derived = new Map<OpenTrace, DerivedRows>();
  for (const trace of await writer.open([...new Set(changed.concat(renamed))])) {
    const [id, stored] = [trace.traceId, spans.get(trace.traceId)];
    if (stored) derived.set(trace, deriveRows(writer.catalog, id, stored, logs.get(id) ?? []));
  }
  await writer.replace(derived);
}
