import { z } from "zod";
import { deleteTraces } from "@/db/ingest/delete-traces";
import { getTrace } from "@/db/traces/trace-detail";
import { ApiProblem } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";
import { toTraceDetailJson, traceDetailJson } from "@/server/api/trace-json";

function checked(traceId: string): string {
  if (/^[0-9a-f]{32}$/i.test(traceId)) return traceId;
  throw new ApiProblem(404, "There is no such trace: a trace id is 32 hex digits.");
}

function noSuchTrace(traceId: string, project: string): ApiProblem {
  return new ApiProblem(404, `There is no trace ${traceId} in the project ${project}.`);
}

export const GET = apiRoute(
  { summary: "Get a trace with its spans", role: "viewer", response: traceDetailJson },
  async ({ scope, params: { traceId = "" } }) => {
    const trace = await getTrace(scope, checked(traceId));
    if (!trace) throw noSuchTrace(traceId, scope.project.slug);
    return toTraceDetailJson(trace);
  },
);

export const DELETE = apiRoute(
  { summary: "Delete a trace", role: "admin", response: z.object({ deleted: z.literal(true) }) },
  async ({ scope: { db, project }, params: { traceId = "" } }) => {
    if ((await deleteTraces(db, project.id, [checked(traceId)])) === 0) throw noSuchTrace(traceId, project.slug);
    return { deleted: true as const };
  },
);
