import { deriveTrace } from "@/lib/spans/derive-trace";
import { retentionStart } from "@/lib/traces/project";
import { summarizeTrace } from "@/lib/traces/summarize";
import type { TraceDetail } from "@/lib/traces/types";
import { readLogs, readSpans } from "../ingest/read-stored";
import { toStoredSpan } from "../ingest/span-rows";
import type { QueryScope } from "./scope";

/** Derived afresh from the stored spans. Null for an id that is malformed, unknown or past the retention. */
export async function getTrace({ db, project, now }: QueryScope, id: string): Promise<TraceDetail | null> {
  const traceId = id.toLowerCase();
  if (!/^[0-9a-f]{32}$/.test(traceId)) return null;
  const sql = db.reader;
  const [stored, logs] = await Promise.all([
    readSpans(sql, project.id, [traceId], "all"),
    readLogs(sql, project.id, [traceId]),
  ]);
  const rows = stored.get(traceId) ?? [];
  const oldestUs = +retentionStart(project, now) * 1000;
  if (rows.every((row) => row.startUs < oldestUs)) return null;

  const resources = await sql<{ id: number; attributes: string }[]>`
    select id::float8, attributes from resources where id = any(${[...new Set(rows.map((row) => row.resourceId))]}::bigint[]) order by id`;
  const indexOfResource = new Map(resources.map((resource, index) => [resource.id, index]));
  const resourceOfSpan = new Map(rows.map((row) => [row.spanId, indexOfResource.get(row.resourceId) ?? -1]));
  const spans = deriveTrace(rows.map(toStoredSpan), logs.get(traceId) ?? []);
  return {
    ...summarizeTrace(traceId, spans),
    spans: spans.map((derived) => ({ ...derived, resourceIndex: resourceOfSpan.get(derived.span.spanId) ?? -1 })),
    resources: resources.map((resource) => JSON.parse(resource.attributes)),
  };
}
