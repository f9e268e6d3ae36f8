import { z } from "zod";
import { parseFilter } from "@/lib/model/filter";
import { ApiProblem } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";
import { loadTraceView } from "@/server/traces/trace-view";
import { whyTraceIsMissing } from "@/server/traces/why-missing";

export const GET = apiRoute(
  {
    summary: "A trace as the panel draws it. Not part of the stable API",
    role: "viewer",
    filters: true,
    query: z.object({ span: z.string().optional() }),
    response: z.unknown(),
  },
  async ({ scope, query, params: { traceId = "" } }) => {
    const trace = await loadTraceView(scope, traceId, parseFilter(scope.query), query.span ?? null);
    if (!trace) throw new ApiProblem(404, await whyTraceIsMissing(scope, traceId));
    return trace;
  },
);
