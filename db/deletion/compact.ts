import type postgres from "postgres";
import { errorCode } from "@/lib/base/user-error";
import type { Database } from "../core/connect";
import { DELETED_BY_TRACE } from "./delete-traces";
import { ALWAYS, type MayWrite } from "./may-write";
import { type MovableTable, moveRowsForward } from "./move-forward";
import { thinnedIndexes } from "./thinned-indexes";

/** Smaller tables have too little to give. */
const SMALLEST_BYTES = 1e6;
/** A table is locked while it is rewritten, so it may have no more rows left than this. */
const MAX_ROWS = 200_000;
const INDEX_BYTES_A_ROW = 64;
const LOCK_NOT_AVAILABLE = "55P03";

interface Table extends MovableTable {
  bytes: number;
  indexes: number;
}

async function bytesInUse(db: Database, { name, indexes }: Table): Promise<number> {
  const [{ rows, bytes }] = await db.writer<[{ rows: number; bytes: number }]>`
    select count(*)::int as rows, coalesce(sum(pg_column_size(kept.*)), 0)::float8 as bytes
    from (select * from ${db.writer(name)} limit ${MAX_ROWS}) kept`;
  return rows < MAX_ROWS ? bytes + rows * indexes * INDEX_BYTES_A_ROW : Number.POSITIVE_INFINITY;
}

async function unlessInUse(db: Database, work: (sql: postgres.ReservedSql) => Promise<unknown>): Promise<void> {
  const sql = await db.writer.reserve();
  try {
    // While this waits for a lock, pages wait behind it. Without pauses, a vacuum's log would outrun the checkpoints.
    await sql`select set_config('lock_timeout', '500ms', false), set_config('vacuum_cost_delay', '1ms', false)`;
    await work(sql);
  } catch (error) {
    if (errorCode(error) !== LOCK_NOT_AVAILABLE) throw error;
  } finally {
    await sql`reset lock_timeout; reset vacuum_cost_delay`.simple().finally(() => sql.release());
  }
}

/** Changes within seconds of a deletion of traces, and not when their rows only move. */
export async function deletionCount(db: Database): Promise<number> {
  const [{ count }] = await db.writer<[{ count: number }]>`
    select (pg_stat_get_tuples_deleted(oid) - pg_stat_get_tuples_inserted(oid))::float8 as count
    from pg_class where oid = 'traces'::regclass`;
  return count;
}

/**
 * Deleted rows leave their space in Postgres's files. This gives it back to the disk. A table that is mostly empty is
 * rewritten if its copy fits in the spare bytes. The other tables of traces are shortened in place, and their indexes rebuilt.
 */
export async function compactTables(
  db: Database,
  spareBytes: () => Promise<number>,
  mayWrite: MayWrite = ALWAYS,
): Promise<void> {
  const tables = await db.writer<Table[]>`
    select c.relname::text as name, coalesce(pg_partition_root(c.oid), c.oid)::regclass::text as root,
      pg_total_relation_size(c.oid)::float8 as bytes, (select count(*) from pg_index where indrelid = c.oid)::int as indexes
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where n.nspname = current_schema() and c.relkind = 'r' and pg_total_relation_size(c.oid) > ${SMALLEST_BYTES}
    order by bytes`;
  // A copy is also written to the log.
  const fits = async (bytes: number): Promise<boolean> => 2 * bytes < (await spareBytes()) && (await mayWrite());
  for (const table of tables) {
    if (!(await mayWrite())) return;
    const used = await bytesInUse(db, table);
    if (used < table.bytes / 2 && (await fits(used))) {
      await unlessInUse(db, (sql) => sql`vacuum (full, analyze) ${sql(table.name)}`);
    } else if (DELETED_BY_TRACE.includes(table.root)) {
      await unlessInUse(db, async (sql) => {
        // Its vacuum counts the rows, without which an index could seem to need less room than it does.
        await moveRowsForward(sql, table, mayWrite);
        for (const { name, neededBytes } of await thinnedIndexes(sql, table.name))
          if (await fits(neededBytes)) await sql`reindex index ${sql(name)}`;
      });
    }
  }
}
