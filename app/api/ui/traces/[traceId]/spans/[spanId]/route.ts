import { z } from "zod";
import { ApiProblem } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";
import { loadSpanView } from "@/server/traces/trace-view";

export const GET = apiRoute(
  { summary: "A span as its detail shows it. Not part of the stable API", role: "viewer", response: z.unknown() },
  async ({ scope, params: { traceId = "", spanId = "" } }) => {
    const span = await loadSpanView(scope, traceId, spanId);
    if (!span)
      throw new ApiProblem(404, "This project has no such span. Its trace may have been deleted, or have expired.");
    return span;
  },
);
