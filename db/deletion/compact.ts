import { errorCode } from "@/lib/base/user-error";
import type { Database } from "../core/connect";

/** Smaller tables have too little to give. */
const SMALLEST_BYTES = 1e6;
/** A table is locked while it is rewritten, so one with more rows left is passed over. */
const MAX_ROWS = 200_000;
const INDEX_BYTES_A_ROW = 64;
const LOCK_NOT_AVAILABLE = "55P03";

interface Table {
  name: string;
  bytes: number;
  indexes: number;
}

async function bytesInUse(db: Database, { name, indexes }: Table): Promise<number> {
  const [{ rows, bytes }] = await db.writer<[{ rows: number; bytes: number }]>`
    select count(*)::int as rows, coalesce(sum(pg_column_size(kept.*)), 0)::float8 as bytes
    from (select * from ${db.writer(name)} limit ${MAX_ROWS}) kept`;
  return rows < MAX_ROWS ? bytes + rows * indexes * INDEX_BYTES_A_ROW : Number.POSITIVE_INFINITY;
}

async function rewrite(db: Database, name: string): Promise<void> {
  const sql = await db.writer.reserve();
  try {
    // While this waits for its lock, pages wait behind it.
    await sql`set lock_timeout = '500ms'`;
    await sql`vacuum (full, analyze) ${sql(name)}`;
  } catch (error) {
    if (errorCode(error) !== LOCK_NOT_AVAILABLE) throw error;
  } finally {
    await sql`reset lock_timeout`.finally(() => sql.release());
  }
}

/**
 * Deleted rows leave their space in Postgres's files. This gives it back to the disk, by rewriting each table that is
 * mostly empty and whose copy fits in the free bytes.
 */
export async function compactTables(db: Database, freeBytes: () => Promise<number>): Promise<void> {
  const tables = await db.writer<Table[]>`
    select c.relname::text as name, pg_total_relation_size(c.oid)::float8 as bytes,
      (select count(*) from pg_index where indrelid = c.oid)::int as indexes
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where n.nspname = current_schema() and c.relkind = 'r' and pg_total_relation_size(c.oid) > ${SMALLEST_BYTES}
    order by bytes`;
  for (const table of tables) {
    const used = await bytesInUse(db, table);
    // The copy is also written to the log, and a third is left for everything else.
    if (used < table.bytes / 2 && 3 * used < (await freeBytes())) await rewrite(db, table.name);
  }
}
