import type { Series } from "@/lib/model/entries";
import { isOwnName } from "@/lib/model/own-dimensions";
import type { QueryScope } from "../core/scope";
import { ENTRY_SUMS, TALLIED_COLUMNS } from "./changes";
import { bucketOf, type CountQuery } from "./entry-counts";
import { entryTime } from "./entry-time";
import { valueOfEntry } from "./own-values";
import { type Fragment, fromMatchingEntries, joined, type Selection } from "./selection";
import type { Tally } from "./tallier";

/** On `entries e` joined to `series s`: what `tallyEntries` gives in each of these columns. */
export async function columnsOfEntry(
  scope: QueryScope,
  { seriesInUse }: Selection,
  columns: (keyof Series)[],
): Promise<Fragment[]> {
  const sql = scope.db.reader;
  const values: Fragment[] = [];
  for (const column of columns)
    values.push(isOwnName(column) ? (await valueOfEntry(scope, column, seriesInUse)).value : sql`s.${sql(column)}`);
  return values;
}

const SUMS = TALLIED_COLUMNS.map((column) => `coalesce(sum((${ENTRY_SUMS[column]})::float8), 0) as ${column}`).join();

/** Tallies the entries themselves, for a dimension whose values are not all on their series. Not yet weighted. */
export async function tallyEach<By extends keyof Series>(
  scope: QueryScope,
  selection: Selection,
  by: By[],
  { series, bucketMs }: Pick<CountQuery, "series" | "bucketMs">,
): Promise<Tally<By>[]> {
  const sql = scope.db.reader;
  // An attribute's name can be too long for a column's.
  const columns = (await columnsOfEntry(scope, selection, by)).map((value, at) => sql`${value} as ${sql(`c${at}`)}`);
  const rows = await sql<Record<string, unknown>[]>`
    select ${bucketOf(sql, entryTime(sql, selection), bucketMs)} as bucket, ${joined(sql, columns, ",")},
      count(*)::float8 as count, ${sql.unsafe(SUMS)}
    ${fromMatchingEntries(scope, { ...selection, seriesCondition: series })}
    group by 1, ${sql.unsafe(by.map((_, at) => `c${at}`).join())} order by 1`;
  const measures = ["bucket", "count", ...TALLIED_COLUMNS];
  return rows.map((row) =>
    Object.fromEntries([...measures.map((name) => [name, row[name]]), ...by.map((name, at) => [name, row[`c${at}`]])]),
  );
}
