import type { TraceFilter } from "@/lib/model/filter";
import type { TracePage, TraceSort, TraceSummary } from "@/lib/model/types";
import { chipsAndMarksOf } from "@/lib/outcome/bits";
import { type Cursor, decodeCursor, encodeCursor } from "@/lib/traces/cursor";
import type { QueryScope } from "../core/scope";
import { select } from "../counts/selection";
import { orderedBy } from "./trace-order";
import { describeTraces } from "./trace-rows";
import { findTraceIds } from "./trace-search";

export interface ListOptions {
  sort?: TraceSort;
  cursor?: string | null;
  limit: number;
}

type ListedRow = Omit<TraceSummary, "chips" | "marks"> & { outcomes: number; tokens: number };

function cursorAt(row: ListedRow | undefined, sort: TraceSort, backwards: boolean): string | null {
  if (!row) return null;
  const value = { time: +row.startTime, duration: row.durationMs, tokens: row.tokens }[sort.key];
  return encodeCursor({ value, traceId: row.traceId, backwards }, sort);
}

export async function listTraces(scope: QueryScope, filter: TraceFilter, options: ListOptions): Promise<TracePage> {
  const sql = scope.db.reader;
  const { sort = { key: "time", descending: true }, limit } = options;
  const cursor: Cursor | null = options.cursor ? decodeCursor(options.cursor, sort) : null;
  const selection = await select(scope, filter);
  const backwards = cursor?.backwards ?? false;
  const order = { key: sort.key, descending: sort.descending !== backwards, after: cursor };
  const ids = await findTraceIds(scope, filter, selection, order, limit + 1);
  const found = await sql<ListedRow[]>`
    select replace(t.trace_id::text, '-', '') as "traceId", name, agent_name as "agentName", service, start_time as "startTime", duration_ms as "durationMs",
      span_count as "spanCount", call_count as "callCount", input_tokens::float8 as "inputTokens", output_tokens::float8 as "outputTokens",
      tokens::float8, outcomes, errored, has_root as "hasRoot", ending, encode(deciding_span_id, 'hex') as "decidingSpanId"
    from traces t where t.project_id = ${scope.project.id} and t.trace_id = any(${ids}::uuid[])
    order by ${orderedBy(sql, "t.", order)}`;

  const more = found.length > limit;
  const rows = backwards ? found.slice(0, limit).reverse() : found.slice(0, limit);
  const summaries = rows.map(({ outcomes, tokens: _, ...row }) => ({ ...row, ...chipsAndMarksOf(outcomes) }));
  return {
    traces: await describeTraces(scope, filter, selection, summaries),
    nextCursor: more || backwards ? cursorAt(rows.at(-1), sort, false) : null,
    previousCursor: (backwards ? more : cursor) ? cursorAt(rows[0], sort, true) : null,
  };
}
