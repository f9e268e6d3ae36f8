import type { EntryKind } from "@/lib/model/entries";
import { ownMatcher } from "@/lib/model/matcher";
import type { OwnValues } from "@/lib/model/own-dimensions";
import type { SeriesTest } from "@/lib/model/series-groups";
import { SeriesTable, type StoredSeries } from "@/lib/model/series-table";
import { isOtherTrace } from "@/lib/model/value-limit";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { type Fragment, joined, type Selection } from "./selection";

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

/** Few enough to parse without holding up other requests. */
const SERIES_PER_READ = 2000;

export async function loadSeries(sql: Sql, table: SeriesTable, ids: Set<number>): Promise<void> {
  for (const left = [...ids]; left.length > 0; ) {
    const [read] = await sql<{ all: (StoredSeries & { own: OwnValues | null })[] | null }[]>`
      select json_agg(s) as all from series s where s.id = any(${idList(sql, left.splice(0, SERIES_PER_READ))})`;
    for (const series of read?.all ?? []) table.add(Object.assign(series, series.own, { own: null }));
  }
}

/** Belongs in every transaction that changes or deletes series, so that no copy of the app goes on using them. */
export async function outdateSeries(sql: Sql, projectId: number): Promise<void> {
  await sql`
    insert into count_versions (project_id, counts, grain_minutes, bucket) values (${projectId}, 'series', 0, 'epoch')
    on conflict (project_id, counts, grain_minutes, bucket) do update set version = excluded.version`;
}

/** Lends the project's series, as far as they are in memory and still the stored ones. */
export async function withSeriesTable(
  { db: { cache }, project }: QueryScope,
  sql: Sql,
  use: (table: SeriesTable) => Promise<void>,
): Promise<void> {
  const [stored] = await sql<{ version: string }[]>`
    select version from count_versions where project_id = ${project.id} and counts = 'series'`;
  const version = stored?.version ?? "";
  const kept = cache.series.get(project.id);
  const table = kept?.version === version ? kept.table : new SeriesTable();
  if (table !== kept?.table) cache.series.set(project.id, { version, table });
  await use(table);
  // The cache weighs only what is set anew.
  if (cache.series.peek(project.id)?.table === table) cache.series.set(project.id, { version, table });
}

const searches = new WeakMap<QueryScope, Map<string, Promise<SeriesGroup<object>[]>>>();

/** Whether a series of these kinds passes all of a selection but its facets of built-in dimensions. Null if all do. */
export async function searchTest(
  scope: QueryScope,
  selection: Selection,
  kinds: EntryKind[],
): Promise<SeriesTest | null> {
  const tests: SeriesTest[] = selection.counted.map(([name, values]) => ownMatcher(name, values));
  if (selection.seriesSearch || (selection.runsOnly && kinds.includes("trace")))
    tests.push(await textTest(scope, selection));
  return tests.length === 0 ? null : (series) => tests.every((passes) => passes(series));
}

/** Whether a series is shown and passes the search text. Postgres decides, as it does for the list, once for the counts of a page. */
export async function textTest(scope: QueryScope, selection: Selection): Promise<SeriesTest> {
  if (!selection.seriesSearch) return (series) => !(selection.runsOnly && isOtherTrace(series));
  const underWay = searches.get(scope) ?? new Map<string, Promise<SeriesGroup<object>[]>>();
  searches.set(scope, underWay);
  const key = `${+selection.window.from} ${selection.runsOnly} ${selection.seriesSearch}`;
  const search =
    underWay.get(key) ?? groupSeries(scope.db.reader, selection.baseCondition, []).finally(() => underWay.delete(key));
  underWay.set(key, search);
  const ids = new Set((await search)[0]?.ids);
  return ({ id }) => ids.has(id);
}
