import type postgres from "postgres";
import { MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { searchedId, type TraceFilter } from "@/lib/model/filter";
import { MAX_CLOCK_SKEW_MS } from "@/lib/model/time-range";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { QueryScope } from "../core/scope";

/** A sender with a broken id generator can give every trace the same span id. */
const MOST_WITH_SPAN = 1000;
/** Past this many, each entry looks up its trace's name instead. */
export const MOST_FOUND_BY_NAME = 2000;

/** The search text, as conditions on `series s` and `entries e`. */
interface Search {
  series?: postgres.Fragment;
  entry?: postgres.Fragment;
}

const scans = new WeakMap<QueryScope, Map<string, Promise<string[]>>>();

/** Neither span ids nor names have an index, so a search reads the whole window, and a request's queries share the answer. */
function scanOnce(scope: QueryScope, key: string, scan: () => Promise<{ id: string }[]>): Promise<string[]> {
  const made = scans.get(scope) ?? new Map<string, Promise<string[]>>();
  const ids = made.get(key) ?? scan().then((rows) => rows.map(({ id }) => id));
  scans.set(scope, made.set(key, ids));
  return ids;
}

async function bySpanId(scope: QueryScope, spanId: string, { from, to }: TimeWindow): Promise<Search> {
  const sql = scope.db.reader;
  // Spans keep the times of a fast clock.
  const sentBefore = new Date(+to + MAX_CLOCK_SKEW_MS);
  const ids = await scanOnce(
    scope,
    `span ${+from} ${+to} ${spanId}`,
    () => sql`
      select trace_id as id from spans
      where project_id = ${scope.project.id} and span_id = decode(${spanId}, 'hex') and start_time >= ${from} and start_time < ${sentBefore}
      order by start_time desc, trace_id limit ${MOST_WITH_SPAN}`,
  );
  return { entry: sql`e.trace_id = any(${ids}::uuid[])` };
}

async function byName(
  scope: QueryScope,
  text: string,
  { from, to }: TimeWindow,
  inUse: postgres.Fragment,
): Promise<Search> {
  const { db, project } = scope;
  const sql = db.reader;
  const pattern = `%${text.replaceAll(/[\\%_]/g, "\\$&")}%`;
  const named = sql`(nullif(s.trace_name, ${OVERFLOW_VALUE}) ilike ${pattern} or s.operation ilike ${pattern} or s.former_operation ilike ${pattern})`;
  // With an id in it, or past the limit on distinct values, only the trace itself knows its name.
  const nameless = sql`s.trace_name = ${OVERFLOW_VALUE} and ${named} is not true`;
  const seriesThat = (are: postgres.Fragment): postgres.Fragment =>
    sql`select s.id from series s where ${inUse} and ${are}`;
  const hasSeriesThat = async (are: postgres.Fragment): Promise<boolean> =>
    (await sql`${seriesThat(are)} limit 1`).count > 0;
  if (!(await hasSeriesThat(nameless))) return { series: named };

  const minuteBefore = new Date(+from - MINUTE_MS);
  const found = sql`t.project_id = ${project.id} and t.name ilike ${pattern}
    and exists (select from series s where s.id = any(t.series) and (${nameless}) is true offset 0)`;
  const ids = await scanOnce(
    scope,
    `name ${+from} ${+to} ${text}`,
    () => sql`
      select trace_id as id from traces t where start_time >= ${minuteBefore} and start_time < ${to} and ${found}
      union all
      select trace_id from traces t
      where last_entry_time - start_time > interval '1 minute' and last_entry_time >= ${from} and start_time < ${minuteBefore} and ${found}
      limit ${MOST_FOUND_BY_NAME + 1}`,
  );
  if (ids.length === 0) return { series: named };
  const ofTrace =
    ids.length > MOST_FOUND_BY_NAME
      ? sql`exists (select from traces t where t.trace_id = e.trace_id and (t.project_id = ${project.id} and t.name ilike ${pattern}) is true)`
      : sql`e.trace_id = any(${ids}::uuid[])`;
  return {
    series: sql`(${named} or s.trace_name = ${OVERFLOW_VALUE})`,
    entry: (await hasSeriesThat(named)) ? sql`(e.series_id in (${seriesThat(named)}) or ${ofTrace})` : ofTrace,
  };
}

/** `inUse` is a condition on `series s` that every series of the window passes. */
export async function searchConditions(
  scope: QueryScope,
  filter: TraceFilter,
  window: TimeWindow,
  inUse: postgres.Fragment,
): Promise<Search> {
  if (!filter.q) return {};
  const id = searchedId(filter);
  if (!id) return await byName(scope, filter.q, window, inUse);
  if ("traceId" in id) return { entry: scope.db.reader`e.trace_id = ${id.traceId}::uuid` };
  return await bySpanId(scope, id.spanId, window);
}
