import { z } from "zod";
import { countNewTraces } from "@/db/queries/trace-counts";
import { apiRoute } from "@/lib/server/api/route";
import { parseFilter } from "@/lib/traces/filter";

export const GET = apiRoute(
  {
    summary: "Count the matching traces that began after a time",
    role: "viewer",
    filters: true,
    query: z.object({ since: z.iso.datetime({ offset: true }) }),
    response: z.object({ count: z.int() }),
  },
  async ({ scope, query }) => ({ count: await countNewTraces(scope, parseFilter(scope.query), new Date(query.since)) }),
);
