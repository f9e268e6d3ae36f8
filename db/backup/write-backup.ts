import { UserError } from "@/lib/base/user-error";
import type { Database, Sql } from "../core/connect";
import { LOCKS } from "../core/locks";
import { appliedMigrations } from "../core/migrate";
import { listPartitions } from "../core/partitions";
import { inSnapshotOfAllShards } from "../core/shard-snapshot";
import { listTables } from "../core/tables";
import { backupLine, countRows, FORMAT, type Manifest, type RowCounts } from "./format";
import { prepareForCopy } from "./session";

const BLOCK_BYTES = 1024 * 1024;

export interface BackupOptions {
  about: Pick<Manifest, "app_version" | "secret_key_fingerprint">;
  /** Takes the backup's bytes, which are read from the database as they are asked for. */
  save(bytes: AsyncIterable<Buffer>): Promise<void>;
  /** `expected` is the planner's estimate of all rows, which may be too low. */
  onProgress?(table: string, rows: number, expected: number): void;
}

async function describe(sql: Sql, about: BackupOptions["about"]): Promise<Manifest> {
  const [server] = await sql<
    [{ now: Date; version: string }]
  >`select now(), current_setting('server_version') as version`;
  const tables = (await listTables(sql)).filter(({ name }) => name !== "migrations");
  return {
    ...FORMAT,
    ...about,
    created_at: server.now.toISOString(),
    postgres_version: server.version,
    migrations: await appliedMigrations(sql),
    tables: tables.map(({ name, columns }) => ({ name, columns })),
    partitions: (await listPartitions(sql)).map(({ name, parent, from, to }) => ({
      name,
      parent,
      from: from?.toISOString() ?? null,
      to: to.toISOString(),
    })),
    sequences: await sql<Manifest["sequences"]>`
      select sequencename as name, last_value::text as value from pg_sequences
      where schemaname = current_schema() and last_value is not null`,
  };
}

async function expectedRows(sql: Sql): Promise<number> {
  const [{ rows }] = await sql<[{ rows: number }]>`
    select coalesce(sum(n_live_tup), 0)::float8 as rows from pg_stat_user_tables where schemaname = current_schema()`;
  return rows;
}

async function* blocksOf(sql: Sql, { name, columns }: Manifest["tables"][number]): AsyncGenerator<Buffer> {
  // A query, unlike the table's own name, also reaches partitions and shards.
  const copy = await sql`copy (select ${sql(columns)} from ${sql(name)}) to stdout`.readable();
  const held: Buffer[] = [];
  let size = 0;
  for await (const rows of copy as AsyncIterable<Buffer>) {
    held.push(rows);
    size += rows.length;
    if (size < BLOCK_BYTES) continue;
    yield Buffer.concat(held.splice(0));
    size = 0;
  }
  if (size > 0) yield Buffer.concat(held);
}

/** Every table as of one moment, while ingest goes on. */
export async function writeBackup(db: Database, { about, save, onProgress }: BackupOptions): Promise<RowCounts> {
  const names = (await listTables(db.writer)).map(({ name }) => name);
  if (!names.includes("migrations")) {
    throw new UserError(
      "This database holds no Lastword data. Set DATABASE_URL or DATA_DIR as they are for the server.",
    );
  }
  const rows: RowCounts = {};
  const begin = async (sql: Sql): Promise<void> => {
    await prepareForCopy(sql);
    // Before the first query takes the snapshot: a partition dropped after that would lose its rows even in there.
    await sql`lock table ${sql(names)} in access share mode`;
    await sql`select pg_advisory_xact_lock_shared(${LOCKS.backup})`;
  };
  await inSnapshotOfAllShards(db, begin, async (sql) => {
    const [manifest, expected] = [await describe(sql, about), await expectedRows(sql)];

    async function* bytes(): AsyncGenerator<Buffer> {
      yield backupLine(manifest);
      let total = 0;
      for (const table of manifest.tables) {
        const before = total;
        for await (const block of blocksOf(sql, table)) {
          yield backupLine({ table: table.name, bytes: block.length });
          yield block;
          total += countRows(block);
          onProgress?.(table.name, total, expected);
        }
        rows[table.name] = total - before;
      }
      yield backupLine({ end: true, rows });
    }
    const stream = bytes();
    const [{ pid }] = await sql<[{ pid: number }]>`select pg_backend_pid() as pid`;
    await save(stream).catch(async (error: unknown) => {
      // The rollback cannot start in the middle of a read, and should not wait for the rest of the table.
      await stream.return(undefined);
      // Citus adds a function of this name for bigint.
      await db.reader`select pg_cancel_backend(${pid}::int)`.catch(() => {});
      throw error;
    });
  });
  return rows;
}
