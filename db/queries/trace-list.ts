import { type Cursor, decodeCursor, encodeCursor } from "@/lib/traces/cursor";
import type { TraceFilter } from "@/lib/traces/filter";
import { chipsAndMarksOf } from "@/lib/traces/outcome-bits";
import type { TracePage, TraceSort, TraceSummary } from "@/lib/traces/types";
import { tracesCrossing } from "./crossing";
import type { QueryScope } from "./scope";
import { type Fragment, type Selection, select } from "./selection";
import { describeTraces } from "./trace-rows";

export interface ListOptions {
  sort?: TraceSort;
  cursor?: string | null;
  limit: number;
}

const SORT_COLUMNS = {
  time: { column: "start_time", type: "timestamptz" },
  duration: { column: "duration_ms", type: "float8" },
  tokens: { column: "tokens", type: "bigint" },
} as const;

/** Up to this many matches, fetching them all and sorting beats walking the traces in order until a page is full. */
const FEW_MATCHES = 4000;

type ListedRow = Omit<TraceSummary, "chips" | "marks"> & { outcomes: number; tokens: number };

function timeCondition(scope: QueryScope, { retained: { from, to }, bySpan }: Selection): Fragment {
  const sql = scope.db.reader;
  if (!bySpan) return sql`t.start_time >= ${from} and t.start_time < ${to}`;
  const earliest = sql`(select least(min(start_time), ${from}) from (select start_time from ${tracesCrossing(scope, from)} c offset 0) c)`;
  return sql`t.start_time >= ${earliest} and t.start_time < ${to} and t.last_entry_time >= ${from}`;
}

/** Chooses how to find the matches. Every way gives the same traces. */
async function matchCondition(
  scope: QueryScope,
  selection: Selection,
  unfiltered: boolean,
): Promise<{ condition: Fragment }> {
  const { db, project } = scope;
  const sql = db.reader;
  const { retained, bySpan, seriesCondition, entryCondition } = selection;
  if (unfiltered) return { condition: sql`t.span_count > 0` };
  const [{ ids }] = await sql<
    [{ ids: string[] }]
  >`select array(select id from series s where ${seriesCondition}) as ids`;
  if (ids.length === 0) return { condition: sql`false` };
  const seriesIds = `{${ids}}`;
  const entryMatches = sql`
    e.project_id = ${project.id} and e.series_id = any(${seriesIds}::text::bigint[]) and ${entryCondition ?? sql`true`}
    and e.start_time >= ${retained.from} and ${bySpan ? sql`e.start_time < ${retained.to}` : sql`true`}`;
  const few = await sql<
    { id: string }[]
  >`select trace_id as id from entries e where ${entryMatches} limit ${FEW_MATCHES}`;
  if (few.length < FEW_MATCHES) return { condition: sql`t.trace_id = any(${few.map((row) => row.id)}::uuid[])` };

  const whollyInside = bySpan
    ? sql`t.start_time >= ${retained.from} and t.last_entry_time < ${retained.to}`
    : sql`true`;
  return {
    condition: sql`
      exists (select from unnest(t.series) as held (id) where id = any(${seriesIds}::text::bigint[]) offset 0)
      and (${entryCondition ? sql`false` : whollyInside} or exists (
        select from entries e where e.trace_id = t.trace_id and e.start_time between t.start_time and t.last_entry_time and ${entryMatches} offset 0))`,
  };
}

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
  const unfiltered = selection.facetConditions.length === 0 && !selection.entryCondition && !filter.q;
  const { condition } = await matchCondition(scope, selection, unfiltered);

  const { column, type } = SORT_COLUMNS[sort.key];
  const backwards = cursor?.backwards ?? false;
  const [past, order] = sort.descending === backwards ? [sql`>`, sql`asc`] : [sql`<`, sql`desc`];
  const pastCursor = cursor
    ? sql`(t.${sql(column)}, t.trace_id) ${past} (${sort.key === "time" ? new Date(cursor.value) : cursor.value}::${sql.unsafe(type)}, ${cursor.traceId}::uuid)`
    : sql`true`;
  const found = await sql<ListedRow[]>`
    select replace(t.trace_id::text, '-', '') as "traceId", name, service, start_time as "startTime", duration_ms as "durationMs",
      span_count as "spanCount", call_count as "callCount", input_tokens::float8 as "inputTokens", output_tokens::float8 as "outputTokens",
      tokens::float8, outcomes, errored, has_root as "hasRoot"
    from traces t
    where t.project_id = ${scope.project.id} and ${timeCondition(scope, selection)} and ${pastCursor} and ${condition}
    order by t.${sql(column)} ${order}, t.trace_id ${order}
    limit ${limit + 1}`;

  const more = found.length > limit;
  const rows = backwards ? found.slice(0, limit).reverse() : found.slice(0, limit);
  const summaries = rows.map(({ outcomes, tokens: _, ...row }) => ({ ...row, ...chipsAndMarksOf(outcomes) }));
  return {
    traces: await describeTraces(scope, selection, summaries),
    nextCursor: more || backwards ? cursorAt(rows.at(-1), sort, false) : null,
    previousCursor: (backwards ? more : cursor) ? cursorAt(rows[0], sort, true) : null,
  };
}
