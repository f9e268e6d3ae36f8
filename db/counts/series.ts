import type { EntryKind } from "@/lib/model/entries";
import { ownMatcher } from "@/lib/model/matcher";
import type { OwnValues } from "@/lib/model/own-dimensions";
import type { SeriesTest } from "@/lib/model/series-groups";
import { SeriesTable, type StoredSeries } from "@/lib/model/series-table";
import { isOtherTrace } from "@/lib/model/value-limit";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import type { Fragment, Selection } from "./selection";

/** For `= any(…)`. Shown a list, the planner estimates each id in turn, and takes rare series for average ones. */
export function idList(sql: Sql, ids: (number | string)[]): Fragment {
  return sql`(select ${`{${ids}}`}::text::bigint[])::bigint[]`;
}

async function findSeriesIds(sql: Sql, condition: Fragment): Promise<Set<number>> {
  const [found] = await sql<{ ids: number[] | null }[]>`
    select to_json(array_agg(s.id)) as ids from series s where ${condition}`;
  return new Set(found?.ids);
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

const searches = new WeakMap<QueryScope, Map<string, Promise<Set<number>>>>();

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
  const underWay = searches.get(scope) ?? new Map<string, Promise<Set<number>>>();
  searches.set(scope, underWay);
  const key = `${+selection.window.from} ${selection.runsOnly} ${selection.seriesSearch}`;
  const search =
    underWay.get(key) ?? findSeriesIds(scope.db.reader, selection.baseCondition).finally(() => underWay.delete(key));
  underWay.set(key, search);
  const ids = await search;
  return ({ id }) => ids.has(id);
}
