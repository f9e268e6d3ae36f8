import { retentionStart } from "@/lib/model/project";
import { summarizeTrace } from "@/lib/model/summarize";
import type { TraceDetail } from "@/lib/model/types";
import { deriveTrace } from "@/lib/spans/derive-trace";
import type { QueryScope } from "../core/scope";
import { readLogs, readSpans } from "../ingest/read-stored";

const TRACE_ID = /^[0-9a-f]{32}$/i;

/** Changes whenever the trace does, since all that changes it rewrites its row. Null once it is deleted. */
export async function traceVersion({ db, project }: QueryScope, traceId: string): Promise<string | null> {
  if (!TRACE_ID.test(traceId)) return null;
  const [row] = await db.reader<{ version: string }[]>`
    select xmin::text as version from traces where trace_id = ${traceId} and project_id = ${project.id}`;
  return row?.version ?? null;
}

/** Derived afresh from the stored spans. Null for an id that is malformed, unknown or past the retention. */
export async function getTrace({ db, project, now }: QueryScope, id: string): Promise<TraceDetail | null> {
  const traceId = id.toLowerCase();
  if (!TRACE_ID.test(traceId)) return null;
  const sql = db.reader;
  const [{ byTrace, resources }, logs] = await Promise.all([
    readSpans(sql, project.id, [traceId], "all"),
    readLogs(sql, project.id, [traceId]),
  ]);
  const stored = byTrace.get(traceId) ?? [];
  const oldestUs = +retentionStart(project, now) * 1000;
  if (stored.every(({ span }) => span.startUs < oldestUs)) return null;

  const indexOfResource = new Map(resources.map((resource, index) => [resource.id, index]));
  const resourceOfSpan = new Map(stored.map(({ span, resourceId }) => [span.spanId, indexOfResource.get(resourceId)]));
  const spans = deriveTrace(
    stored.map(({ span }) => span),
    logs.get(traceId) ?? [],
  );
  return {
    ...summarizeTrace(traceId, spans),
    spans: spans.map((derived) => ({ ...derived, resourceIndex: resourceOfSpan.get(derived.span.spanId) ?? -1 })),
    resources: resources.map((resource) => JSON.parse(resource.attributes)),
  };
}
