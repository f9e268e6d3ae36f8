import { sql } from "drizzle-orm";
import { onlyName, type Rename } from "@/lib/model/renames";
import type { Database } from "../core/connect";
import type { QueryScope } from "../core/scope";

type RenameScope = Pick<QueryScope, "project"> & { db: { orm: Pick<Database["orm"], "execute"> } };

/** The renames from or to any of these names. Works inside a transaction too. */
export async function listRenames({ db, project }: RenameScope, names: string[]): Promise<Rename[]> {
  if (names.length === 0) return [];
  const rows = await db.orm.execute<Record<keyof Rename, string>>(sql`
    select distinct former_operation as former, operation as current from series
    where project_id = ${project.id} and former_operation <> operation and (former_operation in ${names} or operation in ${names})
    order by 1, 2`);
  return [...rows];
}

/** Gives each row, in place of the operation under `key`, the filter value that finds just that operation. */
export async function withCountedNames<Key extends string, Row extends Record<Key, string | null>>(
  { db, project }: QueryScope,
  rows: Row[],
  key: Key,
): Promise<Row[]> {
  const names = [...new Set(rows.flatMap((row): string | [] => row[key] ?? []))];
  if (names.length === 0) return rows;
  const found = await db.reader<{ name: string }[]>`
    select distinct former_operation as name from series
    where project_id = ${project.id} and former_operation <> operation and former_operation = any(${names}::text[])`;
  const counted = new Map<string | null, string>(found.map(({ name }) => [name, onlyName(name)]));
  return rows.map((row) => (counted.has(row[key]) ? { ...row, [key]: counted.get(row[key]) } : row));
}
