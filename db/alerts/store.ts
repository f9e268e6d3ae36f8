import { type Column, eq, getTableColumns, type SQL, sql, type Table } from "drizzle-orm";
import { z } from "zod";
import type { Database } from "../core/connect";
import { LOCKS } from "../core/locks";
import type { QueryScope } from "../core/scope";

/** The pool, or an open transaction. */
type Orm = Pick<Database["orm"], "select" | "selectDistinct" | "insert" | "update" | "delete" | "execute">;

/** One project's rules, channels and incidents. A QueryScope is one. */
export interface Store extends Pick<QueryScope, "project" | "now"> {
  db: { orm: Orm };
}

/** A transaction in which nobody else, in any copy of the app, changes this project's alerting. */
export function changeAlerting<T>({ db, project, now }: QueryScope, work: (store: Store) => Promise<T>): Promise<T> {
  return db.orm.transaction(async (orm) => {
    await orm.execute(sql`select pg_advisory_xact_lock(${LOCKS.alerts}, ${project.id})`);
    return work({ db: { orm }, project, now });
  });
}

export function inProject(table: { project_id: Column }, { project }: Store): SQL {
  return eq(table.project_id, project.id);
}

/** Text that is no id matches nothing, where Postgres would refuse it. */
export function hasId(column: Column, id: string): SQL {
  return z.guid().safeParse(id).success ? eq(column, id) : sql`false`;
}

/** The columns that the API shows under this schema. */
export function columnsOf<T extends Table, Shape extends object>(
  table: T,
  { shape }: { shape: Shape },
): Pick<T["_"]["columns"], keyof Shape & keyof T["_"]["columns"]> {
  const shown = Object.entries(getTableColumns(table)).filter(([name]) => name in shape);
  return Object.fromEntries(shown) as T["_"]["columns"];
}

export async function onlyRow<Row>(query: PromiseLike<Row[]>): Promise<Row> {
  const [row] = await query;
  if (!row) throw new Error("The statement returned no row");
  return row;
}
