import { z } from "zod";
import { countNewTraces } from "@/db/counts/trace-counts";
import { parseFilter } from "@/lib/model/filter";
import { apiRoute } from "@/server/api/route";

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
