import { z } from "zod";
import { deleteTraces } from "@/db/deletion/delete-traces";
import { callPages, tracePages } from "@/db/traces/export-pages";
import { readSnapshot, snapshotCallPages, snapshotTracePages } from "@/db/traces/export-snapshots";
import { findNewTraces } from "@/db/traces/new-traces";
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
        snapshot: z.uuid().optional().describe("From the list's Export menu: the rows that it counted, in their order"),
      }),
      produces: ["text/csv", "application/jsonl"],
      response: z.string().describe("CSV with a header, or one JSON object a line"),
    },
    async ({ scope, query: { format, rows, sort, order, snapshot } }) => {
      const [filter, descending] = [parseFilter(scope.query), order === "desc"];
      const stamp = scope.now.toISOString().replaceAll(/[-:]|\.\d+/g, "");
      const name = `lastword-${scope.project.slug}-${rows}-${stamp}`;
      const ids = snapshot ? await readSnapshot(scope, snapshot, rows) : undefined;
      if (ids === null) throw new ApiProblem(404, "This export has expired. Open the Export menu again.");
      if (rows === "traces")
        return download(
          ids ? snapshotTracePages(scope, filter, ids) : tracePages(scope, filter, { key: sort, descending }),
          withOwnColumns(TRACE_COLUMNS, scope.project),
          format,
          name,
        );
      if (sort !== "time") throw invalidFields([{ field: "sort", message: "calls can be sorted by time only" }]);
      const calls = ids ? snapshotCallPages(scope, ids) : callPages(scope, filter, descending);
      return download(calls, withOwnColumns(CALL_COLUMNS, scope.project), format, name);
    },
  ),
  projectOperation(
    "GET /traces/new",
    {
      summary: "Count the matching traces that arrived or ended badly after a time: those that `new_since` lists",
      role: "viewer",
      filters: true,
      query: z.object({ since: z.iso.datetime({ offset: true }) }),
      response: z.object({
        count: z.int(),
        earliest: z
          .array(z.object({ trace_id: z.string(), start_time: z.iso.datetime() }))
          .describe("The few that began first"),
      }),
    },
    async ({ scope, query }) => {
      const { count, earliest } = await findNewTraces(scope, parseFilter(scope.query), new Date(query.since));
      return {
        count,
        earliest: earliest.map(({ traceId, startTime }) => ({
          trace_id: traceId,
          start_time: startTime.toISOString(),
        })),
      };
    },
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
