import { getTrace } from "@/db/queries/trace-detail";
import { ApiProblem } from "@/lib/server/api/problem";
import { apiRoute } from "@/lib/server/api/route";
import { toTraceDetailJson, traceDetailJson } from "@/lib/server/api/trace-json";

export const GET = apiRoute(
  { summary: "Get a trace with its spans", role: "viewer", response: traceDetailJson },
  async ({ scope, params: { traceId = "" } }) => {
    if (!/^[0-9a-f]{32}$/i.test(traceId))
      throw new ApiProblem(404, "There is no such trace: a trace id is 32 hex digits.");
    const trace = await getTrace(scope, traceId);
    if (!trace) throw new ApiProblem(404, `There is no trace ${traceId} in the project ${scope.project.slug}.`);
    return toTraceDetailJson(trace);
  },
);
