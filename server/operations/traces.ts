import { z } from "zod";
import { countNewTraces } from "@/db/counts/trace-counts";
import { deleteTraces } from "@/db/deletion/delete-traces";
import { callPages, tracePages } from "@/db/traces/export-pages";
import { getTrace } from "@/db/traces/trace-detail";
import { listTraces } from "@/db/traces/trace-list";
import { CALL_COLUMNS, EXPORT_FORMATS, EXPORT_ROWS, TRACE_COLUMNS, withOwnColumns } from "@/lib/export/columns";
import { parseFilter } from "@/lib/model/filter";
import { SORT_KEYS } from "@/lib/model/types";
import { limitParameter } from "../api/paging";
import { pastRetentionJson, readPastRetention } from "../api/past-retention";
import { ApiProblem, invalidFields } from "../api/problem";
import { toTraceDetailJson, toTraceJson, traceDetailJson, traceJson } from "../api/trace-json";
import { download } from "../export/write-rows";
import { type Operation, projectOperation } from "./operation";

function checked(traceId: string): string {
  if (/^[0-9a-f]{32}$/i.test(traceId)) return traceId;
  throw new ApiProblem(404, "There is no such trace: a trace id is 32 hex digits.");
}

function noSuchTrace(traceId: string, project: string): ApiProblem {
  return new ApiProblem(404, `There is no trace ${traceId} in the project ${project}.`);
}

export const traceListJson = z.object({
  traces: z.array(traceJson),
  next_cursor: z.string().nullable(),
  past_retention: pastRetentionJson,
});

export const traceOperations: Operation[] = [
  projectOperation(
    "GET /traces",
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
      response: traceListJson,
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
  ),
  projectOperation(
    "GET /traces/export",
    {
      summary: "Download the traces or calls that match a filter",
      role: "viewer",
      filters: true,
      query: z.object({
        format: z.enum(EXPORT_FORMATS).default("csv"),
        rows: z
          .enum(EXPORT_ROWS)
          .default("traces")
          .describe("With `ending`, `calls` gives every call of the matching runs"),
        sort: z.enum(SORT_KEYS).default("time").describe("Calls are sorted by time only"),
        order: z.enum(["desc", "asc"]).default("desc"),
      }),
      produces: ["text/csv", "application/jsonl"],
      response: z.string().describe("CSV with a header, or one JSON object a line"),
    },
    async ({ scope, query: { format, rows, sort, order } }) => {
      const [filter, descending] = [parseFilter(scope.query), order === "desc"];
      const stamp = scope.now.toISOString().replaceAll(/[-:]|\.\d+/g, "");
      const name = `lastword-${scope.project.slug}-${rows}-${stamp}`;
      if (rows === "traces")
        return download(
          tracePages(scope, filter, { key: sort, descending }),
          withOwnColumns(TRACE_COLUMNS, scope.project),
          format,
          name,
        );
      if (sort !== "time") throw invalidFields([{ field: "sort", message: "calls can be sorted by time only" }]);
      return download(callPages(scope, filter, descending), withOwnColumns(CALL_COLUMNS, scope.project), format, name);
    },
  ),
  projectOperation(
    "GET /traces/new",
    {
      summary: "Count the matching traces that began after a time, or with `ending` the runs that finished after it",
      role: "viewer",
      filters: true,
      query: z.object({ since: z.iso.datetime({ offset: true }) }),
      response: z.object({ count: z.int() }),
    },
    async ({ scope, query }) => ({
      count: await countNewTraces(scope, parseFilter(scope.query), new Date(query.since)),
    }),
  ),
  projectOperation(
    "GET /traces/{trace_id}",
    { summary: "Get a trace with its spans", role: "viewer", response: traceDetailJson },
    async ({ scope, params: { trace_id: traceId } }) => {
      const trace = await getTrace(scope, checked(traceId));
      if (!trace) throw noSuchTrace(traceId, scope.project.slug);
      return toTraceDetailJson(trace);
    },
  ),
  projectOperation(
    "DELETE /traces/{trace_id}",
    { summary: "Delete a trace", role: "admin", response: z.object({ deleted: z.literal(true) }) },
    async ({ scope: { db, project }, params: { trace_id: traceId } }) => {
      if ((await deleteTraces(db, project.id, [checked(traceId)])) === 0) throw noSuchTrace(traceId, project.slug);
      return { deleted: true as const };
    },
  ),
];
