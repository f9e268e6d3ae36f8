import type postgres from "postgres";
import { MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import type { TraceFilter } from "@/lib/model/filter";
import { searchedId } from "@/lib/model/searched-id";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { QueryScope } from "../core/scope";
import { oncePerScope } from "./once-per-scope";
import type { FoundIds } from "./search-ids";

/** Past this many, each entry looks up its trace's name instead. */
export const MOST_FOUND_BY_NAME = 2000;

/** The search text, as conditions on `series s` and `entries e`. */
interface Search {
  series?: postgres.Fragment;
  entry?: postgres.Fragment;
}

/** Names have no index, so a search for one reads the whole window. */
const searchOnce = oncePerScope<Search>();

async function byName(
  scope: QueryScope,
  text: string,
  { from, to }: TimeWindow,
  inUse: postgres.Fragment,
): Promise<Search> {
  const { db, project } = scope;
  const sql = db.reader;
  const pattern = `%${text.replaceAll(/[\\%_]/g, "\\$&")}%`;
  // Thousands of series share each name, and matching a pattern is slow, so that is done here and only once.
  const kinds = await sql<{ names: string[]; isOther: boolean | null }[]>`
    select * from (
      select ${OVERFLOW_VALUE} in (trace_name, operation) as "isOther", array(
        select name from unnest(array[nullif(trace_name, ${OVERFLOW_VALUE}), operation, former_operation]) name
        where name ilike ${pattern}
      ) as names
      from (select distinct trace_name, operation, former_operation from series s where ${inUse}) known offset 0
    ) judged where "isOther" or names <> '{}'`;
  const names = [...new Set(kinds.flatMap((kind) => kind.names))];
  const isNamed = (column: postgres.Fragment): postgres.Fragment => sql`${column} = any(${names}::text[])`;
  const named = sql`(${isNamed(sql`nullif(s.trace_name, ${OVERFLOW_VALUE})`)} or ${isNamed(sql`s.operation`)} or ${isNamed(sql`s.former_operation`)})`;
  // With an id in it, or past the limit on distinct values, only the trace itself knows its name.
  const isOther = sql`${OVERFLOW_VALUE} in (s.trace_name, s.operation)`;
  const nameless = sql`${isOther} and ${named} is not true`;
  if (kinds.every((kind) => kind.names.length > 0)) return { series: named };

  const minuteBefore = new Date(+from - MINUTE_MS);
  const hasName = sql`t.project_id = ${project.id} and (t.name ilike ${pattern} or t.agent_name ilike ${pattern})`;
  const found = sql`${hasName}
    and exists (select from series s where s.id = any(t.series) and (${nameless}) is true offset 0)`;
  const rows = await sql<{ id: string }[]>`
      select trace_id as id from traces t where start_time >= ${minuteBefore} and start_time < ${to} and ${found}
      union all
      select trace_id from traces t
      where last_entry_time - start_time > interval '1 minute' and last_entry_time >= ${from} and start_time < ${minuteBefore} and ${found}
      limit ${MOST_FOUND_BY_NAME + 1}`;
  const ids = rows.map(({ id }) => id);
  if (ids.length === 0) return { series: named };
  const ofTrace =
    ids.length > MOST_FOUND_BY_NAME
      ? sql`exists (select from traces t where t.trace_id = e.trace_id and (${hasName}) is true)`
      : sql`e.trace_id = any(${ids}::uuid[])`;
  return {
    series: sql`(${named} or ${isOther})`,
    entry:
      names.length > 0
        ? sql`(e.series_id in (select s.id from series s where ${inUse} and ${named}) or ${ofTrace})`
        : ofTrace,
  };
}

/** `inUse` is a condition on `series s` that every series of the window passes. */
export async function searchConditions(
  scope: QueryScope,
  filter: TraceFilter,
  { traceIds, ofCaller }: FoundIds,
  window: TimeWindow,
  inUse: postgres.Fragment,
): Promise<Search> {
  if (!filter.q) return {};
  const sql = scope.db.reader;
  const ofTraces = sql`e.trace_id = any(${traceIds}::uuid[])`;
  if (traceIds.length > 0) return { entry: ofCaller ? sql`(${ofTraces} or ${ofCaller})` : ofTraces };
  // A whole id that nothing has is not worth a look at every name.
  if (searchedId(filter)) return { entry: ofCaller ?? ofTraces };
  const { q } = filter;
  const named = await searchOnce(scope, `${+window.from} ${+window.to} ${q}`, () => byName(scope, q, window, inUse));
  if (!ofCaller) return named;

  // A user may be called what a route is.
  const series = await sql<
    { id: string }[]
  >`select s.id::text from series s where ${inUse} and ${named.series ?? sql`true`}`;
  if (series.length === 0) return { entry: ofCaller };
  const inSeries = sql`e.series_id = any(${`{${series.map(({ id }) => id)}}`}::text::bigint[])`;
  return { entry: sql`(${ofCaller} or (${inSeries} and ${named.entry ?? sql`true`}))` };
}
