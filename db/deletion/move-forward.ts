// A vacuum can cut only empty pages off a table's end, and rewriting a table needs room for its copy. Moving the last
// rows into the gaps further forward needs neither that room nor a long lock, whatever the table's size.
import type postgres from "postgres";
import type { MayWrite } from "./may-write";

/** What one step moves, with its long values, and so about what it writes to the log. */
const STEP_BYTES = 2e6;
/** The room goes back to the disk this often, so that ingest need not wait for the whole table. */
const STEPS_A_VACUUM = 100;

export interface MovableTable {
  name: string;
  /** The partitioned table that it is part of, or itself. */
  root: string;
}

/** Its own pages, and its bytes with the long values, which have a file of their own. */
async function measure(sql: postgres.ISql, name: string): Promise<{ pages: number; bytes: number }> {
  const [size] = await sql<[{ pages: number; bytes: number }]>`
    select (pg_relation_size(oid) / current_setting('block_size')::int)::int as pages,
      (pg_relation_size(oid) + coalesce(pg_relation_size(reltoastrelid), 0))::float8 as bytes
    from pg_class where oid = quote_ident(${name})::regclass`;
  return size;
}

/** Returns whether all the rows from this page on have found a place before it, and their long values a gap. */
async function movePages(sql: postgres.ReservedSql, { name, root }: MovableTable, page: number): Promise<boolean> {
  const first = `(${page},0)`;
  await sql`begin`;
  try {
    // A deletion that had already read the table would miss a row that moved. Readers go on.
    await sql`lock table only ${sql(root)}, ${sql(name)} in exclusive mode`;
    const before = await measure(sql, name);
    const [{ stuck }] = await sql<[{ stuck: number }]>`
      with taken as (delete from ${sql(name)} where ctid >= ${first}::text::tid returning *),
        put as (insert into ${sql(name)} select * from taken returning ctid as place)
      select count(*)::int as stuck from put where place >= ${first}::text::tid`;
    const fitted = stuck === 0 && (await measure(sql, name)).bytes <= before.bytes;
    await (fitted ? sql`commit` : sql`rollback`);
    return fitted;
  } catch (error) {
    await sql`rollback`;
    throw error;
  }
}

/** Shortens the table until its gaps are full. Its indexes keep their size. */
export async function moveRowsForward(
  sql: postgres.ReservedSql,
  table: MovableTable,
  mayWrite: MayWrite,
): Promise<void> {
  const vacuum = (): Promise<unknown> => sql`vacuum (index_cleanup on) ${sql(table.name)}`;
  await vacuum();
  const { pages, bytes } = await measure(sql, table.name);
  const mostPages = Math.ceil((pages * STEP_BYTES) / bytes);
  // A small first step, since in a table without gaps it is wasted.
  for (let steps = 1, stride = 1, page = pages - 1; page > 0 && (await mayWrite()); steps++, page -= stride) {
    if (!(await movePages(sql, table, page))) break;
    if (steps % STEPS_A_VACUUM === 0) await vacuum();
    stride = Math.min(2 * stride, mostPages);
  }
  if (await mayWrite()) await vacuum();
}
