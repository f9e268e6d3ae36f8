import { z } from "zod";
import { listTraces } from "@/db/traces/trace-list";
import { parseFilter } from "@/lib/model/filter";
import { SORT_KEYS } from "@/lib/model/types";
import { limitParameter } from "@/server/api/paging";
import { pastRetentionJson, readPastRetention } from "@/server/api/past-retention";
import { apiRoute } from "@/server/api/route";
import { toTraceJson, traceJson } from "@/server/api/trace-json";

export const GET = apiRoute(
  {
    summary: "List the traces that match a filter",
    role: "viewer",
    filters: true,
    query: z.object({
      limit: limitParameter,
      cursor: z.string().optional(),
      sort: z.enum(SORT_KEYS).default("time"),
      order: z.enum(["desc", "asc"]).default("desc"),
    }),
    response: z.object({
      traces: z.array(traceJson),
      next_cursor: z.string().nullable(),
      past_retention: pastRetentionJson,
    }),
  },
  async ({ scope, query: { limit, cursor, sort, order } }) => {
    const page = await listTraces(scope, parseFilter(scope.query), {
      limit,
      cursor,
      sort: { key: sort, descending: order === "desc" },
    });
    return {
      traces: page.traces.map(toTraceJson),
      next_cursor: page.nextCursor,
      past_retention: await readPastRetention(scope),
    };
  },
);
