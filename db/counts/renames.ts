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

/** For the name of an operation, the filter value that finds just that operation. */
export async function readCountedNames({ db, project }: QueryScope): Promise<(name: string) => string> {
  const found = await db.reader<{ name: string }[]>`
    select distinct former_operation as name from series where project_id = ${project.id} and former_operation <> operation`;
  const former = new Set(found.map(({ name }) => name));
  return (name) => (former.has(name) ? onlyName(name) : name);
}

/** Gives each row, in place of the operation under `key`, the filter value that finds just that operation. */
export async function withCountedNames<Key extends string, Row extends Record<Key, string | null>>(
  scope: QueryScope,
  rows: Row[],
  key: Key,
): Promise<Row[]> {
  if (rows.length === 0) return rows;
  const countedName = await readCountedNames(scope);
  return rows.map((row) => {
    const counted = row[key] && countedName(row[key]);
    return counted === row[key] ? row : { ...row, [key]: counted };
  });
}
