import type { TraceFilter } from "@/lib/model/filter";
import type { TracePage, TraceRow, TraceSort, TraceSummary } from "@/lib/model/types";
import { chipsAndMarksOf } from "@/lib/outcome/bits";
import { type Cursor, decodeCursor, encodeCursor } from "@/lib/traces/cursor";
import { NEWEST_FIRST } from "@/lib/traces/list-state";
import type { QueryScope } from "../core/scope";
import { select } from "../counts/selection";
import { orderedBy, type TraceOrder } from "./trace-order";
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

async function readRows({ db, project }: QueryScope, ids: string[], order: TraceOrder): Promise<ListedRow[]> {
  const sql = db.reader;
  return await sql<ListedRow[]>`
    select replace(t.trace_id::text, '-', '') as "traceId", name, agent_name as "betterName", service, start_time as "startTime", duration_ms as "durationMs",
      span_count as "spanCount", call_count as "callCount", input_tokens::float8 as "inputTokens", output_tokens::float8 as "outputTokens",
      tokens::float8, outcomes, errored, has_root as "isClosed", ending, encode(deciding_span_id, 'hex') as "decidingSpanId"
    from traces t where t.project_id = ${project.id} and t.trace_id = any(${ids}::uuid[])
    order by ${orderedBy(sql, "t.", order)}`;
}

function summaryOf({ outcomes, tokens: _, ...row }: ListedRow): TraceSummary {
  return { ...row, ...chipsAndMarksOf(outcomes) };
}

/** The rows of these traces as the filter would show them, whether or not they pass it, in the order given. */
export async function readTraces(scope: QueryScope, filter: TraceFilter, ids: string[]): Promise<TraceRow[]> {
  const rows = await readRows(scope, ids, { ...NEWEST_FIRST, after: null });
  const byId = new Map(rows.map((row) => [row.traceId, summaryOf(row)]));
  const summaries = ids.flatMap((id) => byId.get(id) ?? []);
  return describeTraces(scope, filter, await select(scope, filter), summaries);
}

export async function listTraces(scope: QueryScope, filter: TraceFilter, options: ListOptions): Promise<TracePage> {
  const { sort = NEWEST_FIRST, limit } = options;
  const cursor: Cursor | null = options.cursor ? decodeCursor(options.cursor, sort) : null;
  const selection = await select(scope, filter);
  const backwards = cursor?.backwards ?? false;
  const order = { key: sort.key, descending: sort.descending !== backwards, after: cursor };
  const found = await readRows(scope, await findTraceIds(scope, filter, selection, order, limit + 1), order);

  const more = found.length > limit;
  const rows = backwards ? found.slice(0, limit).reverse() : found.slice(0, limit);
  return {
    traces: await describeTraces(scope, filter, selection, rows.map(summaryOf)),
    nextCursor: more || backwards ? cursorAt(rows.at(-1), sort, false) : null,
    previousCursor: (backwards ? more : cursor) ? cursorAt(rows[0], sort, true) : null,
  };
}
