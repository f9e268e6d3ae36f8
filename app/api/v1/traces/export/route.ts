import { z } from "zod";
import { callPages, tracePages } from "@/db/traces/export-pages";
import { CALL_COLUMNS, EXPORT_FORMATS, EXPORT_ROWS, TRACE_COLUMNS } from "@/lib/export/columns";
import { parseFilter } from "@/lib/model/filter";
import { SORT_KEYS } from "@/lib/model/types";
import { invalidFields } from "@/server/api/problem";
import { apiRoute } from "@/server/api/route";
import { download } from "@/server/export/write-rows";

export const GET = apiRoute(
  {
    summary: "Download the traces or calls that match a filter",
    role: "viewer",
    filters: true,
    query: z.object({
      format: z.enum(EXPORT_FORMATS).default("csv"),
      rows: z.enum(EXPORT_ROWS).default("traces"),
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
      return download(tracePages(scope, filter, { key: sort, descending }), TRACE_COLUMNS, format, name);
    if (sort !== "time") throw invalidFields([{ field: "sort", message: "calls can be sorted by time only" }]);
    return download(callPages(scope, filter, descending), CALL_COLUMNS, format, name);
  },
);
