import type { ExportedCall } from "@/lib/export/columns";
import { DIMENSION_COLUMNS } from "@/lib/model/dimensions";
import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import type { TraceRow, TraceSort } from "@/lib/model/types";
import type { QueryScope } from "../core/scope";
import { keptDimensions } from "../counts/own-values";
import { type Fragment, fromMatchingEntries, joinSeries, type Selection, select } from "../counts/selection";
import { listTraces } from "./trace-list";

// Each page is a query of its own, so that a slow download holds no connection and meets no time limit.

export const ROWS_PER_PAGE = 2000;

/** Every trace of the list, in its order. */
export async function* tracePages(
  scope: QueryScope,
  filter: TraceFilter,
  sort: TraceSort,
  limit = ROWS_PER_PAGE,
): AsyncGenerator<TraceRow[]> {
  let cursor: string | null = null;
  do {
    const page = await listTraces(scope, filter, { sort, cursor, limit });
    yield page.traces;
    cursor = page.nextCursor;
  } while (cursor);
}

/** The columns of an `ExportedCall`, from `entries e` and `series s`. */
export function callColumns({ db: { reader: sql }, project }: QueryScope): Fragment {
  return sql`replace(e.trace_id::text, '-', '') as trace_id, encode(e.span_id, 'hex') as span_id, e.start_time, e.duration_ms,
    e.input_tokens, e.output_tokens, e.reasoning_tokens, e.cache_read_tokens, e.cache_write_tokens,
    e.max_tokens, e.attempt, e.retry_after_ms, e.finish_raw, e.block_source, e.user_id as user, e.session_id as session,
    ${keptDimensions(sql, project)} as kept, s.outcomes, s.streaming, s.weight, ${sql(DIMENSION_COLUMNS.map((column) => `s.${column}`))}`;
}

/** Every call that passes the filter, or that belongs to a run which does. Follow it with `and …`. */
export function fromExportedCalls(scope: QueryScope, filter: TraceFilter, selection: Selection): Fragment {
  const sql = scope.db.reader;
  const matching = fromMatchingEntries(scope, selection);
  if (!filtersRuns(filter)) return sql`${matching} and s.kind = 'call'`;
  // As a join, this takes quadratic time on a day that has no statistics yet.
  return sql`
    from entries e ${joinSeries(sql, sql`s.kind = 'call'`)}
    where (e.project_id = ${scope.project.id}) is true and e.start_time >= ${selection.earliestStart}
      and e.trace_id = any(array(select e.trace_id ${matching}))`;
}

/** Those calls, by their start. */
export async function* callPages(
  scope: QueryScope,
  filter: TraceFilter,
  descending: boolean,
  limit = ROWS_PER_PAGE,
): AsyncGenerator<ExportedCall[]> {
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  const source = fromExportedCalls(scope, filter, selection);
  const [past, order] = descending ? ["<", sql`desc`] : [">", sql`asc`];
  let last: ExportedCall | undefined;
  do {
    const pastLast = last
      ? sql`e.start_time ${sql.unsafe(`${past}=`)} ${last.start_time}
          and (e.start_time, e.trace_id, e.span_id) ${sql.unsafe(past)} (${last.start_time}, ${last.trace_id}::uuid, decode(${last.span_id}, 'hex'))`
      : sql`true`;
    const calls: ExportedCall[] = await sql<ExportedCall[]>`
      select ${callColumns(scope)}
      ${source} and ${pastLast}
      order by e.start_time ${order}, e.trace_id ${order}, e.span_id ${order}
      limit ${limit}`;
    yield calls;
    last = calls[limit - 1];
  } while (last);
}
