import type { Sql } from "./connect";

export interface TableShape {
  name: string;
  /** Without generated ones. */
  columns: string[];
  /** The other tables that its foreign keys point to. */
  references: string[];
}

/** Every table of the app's schema, each after those it refers to. A partitioned table stands for its partitions. */
export async function listTables(sql: Sql): Promise<TableShape[]> {
  const tables = await sql<TableShape[]>`
    select c.relname::text as name,
      array(
        select attname::text from pg_attribute
        where attrelid = c.oid and attnum > 0 and not attisdropped and attgenerated = '' order by attnum
      ) as columns,
      array(
        select r.relname::text from pg_constraint k join pg_class r on r.oid = k.confrelid
        where k.conrelid = c.oid and r.oid <> c.oid and not r.relispartition
      ) as "references"
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where n.nspname = current_schema() and c.relkind in ('r', 'p') and not c.relispartition and pg_table_is_visible(c.oid)
      and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
    order by c.relname`;
  const waiting = new Map(tables.map((table) => [table.name, table]));
  const ordered: TableShape[] = [];
  while (waiting.size > 0) {
    const ready = [...waiting.values()].filter(({ references }) => !references.some((name) => waiting.has(name)));
    if (ready.length === 0) throw new Error(`Foreign keys form a cycle among ${[...waiting.keys()].join(", ")}`);
    for (const { name } of ready) waiting.delete(name);
    ordered.push(...ready);
  }
  return ordered;
}
