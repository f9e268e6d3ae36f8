import { DIMENSION_COLUMNS } from "@/lib/model/dimensions";
import type { FacetValues } from "@/lib/model/facets";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { withCountedNames } from "./renames";
import { type Fragment, joined } from "./selection";

export interface SeriesGroup<Values> {
  values: Values;
  ids: number[];
}

/** For `= any(…)`. Shown a list, the planner estimates each id in turn, and takes rare series for average ones. */
export function idList(sql: Sql, ids: (number | string)[]): Fragment {
  return sql`(select ${`{${ids}}`}::text::bigint[])::bigint[]`;
}

/** The ids of the `series s` that pass a condition, grouped by some columns. */
export async function groupSeries<Values extends object>(
  sql: Sql,
  condition: Fragment,
  columns: Fragment[],
): Promise<SeriesGroup<Values>[]> {
  const rows = await sql<{ ids: number[] }[]>`
    select ${joined(sql, [...columns, sql`to_json(array_agg(s.id)) as ids`], ",")} from series s where ${condition}
    group by ${sql.unsafe(columns.map((_, index) => index + 1).join(", ") || "()")} having count(*) > 0`;
  return rows.map(({ ids, ...values }) => ({ values: values as Values, ids }));
}

/** In any order. */
export async function describeSeries(scope: QueryScope, ids: Iterable<number>): Promise<FacetValues[]> {
  const { reader: sql, cache } = scope.db;
  const [known, missing]: [FacetValues[], number[]] = [[], []];
  for (const id of ids) {
    const series = cache.series.get(id);
    if (series) known.push(series);
    else missing.push(id);
  }
  if (missing.length === 0) return withCountedNames(scope, known, "operation");
  const read = await sql<FacetValues[]>`
    select id::float8, outcomes, former_operation, ${sql(DIMENSION_COLUMNS)} from series s
    where s.id = any(${idList(sql, missing)})`;
  for (const series of read) cache.series.set(series.id, series);
  return withCountedNames(scope, known.concat(read), "operation");
}
