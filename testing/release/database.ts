import path from "node:path";
import { pipeline } from "node:stream/promises";
import { BackupReader } from "@/db/backup/format";
import type { Database } from "@/db/core/connect";
import { applyMigrations } from "@/db/core/migrate";
import { createPartition, listPartitions } from "@/db/core/partitions";
import { readBackupFile } from "@/server/backup/backup-file";
import { distributeOnCitus } from "../database";
import { BACKUP_FILE } from "./fixture";

export const MIGRATIONS: string = path.join(import.meta.dirname, "..", "..", "db", "migrations");

export function readReleaseBackup(): AsyncIterable<Buffer> {
  return readBackupFile(BACKUP_FILE, new AbortController().signal, () => {});
}

/** Leaves an empty database as the release had it. Today's restore is not used, since it goes on to change things. */
export async function loadReleaseDatabase(db: Database): Promise<void> {
  const reader = new BackupReader(readReleaseBackup());
  const { migrations, partitions, tables, sequences } = await reader.manifest();
  await db.writer.begin(async (sql) => {
    await applyMigrations(sql, MIGRATIONS, migrations);
    for (const { name } of tables) await sql`delete from ${sql(name)}`;
    for (const { name } of await listPartitions(sql)) await sql`drop table ${sql(name)}`;
    for (const { from, to, ...names } of partitions) {
      await createPartition(sql, { ...names, from: from ? new Date(from) : null, to: new Date(to) });
    }
    for (const { name, columns } of tables) {
      await pipeline(reader.data(name), await sql`copy ${sql(name)} (${sql(columns)}) from stdin`.writable());
    }
    for (const { name, value } of sequences) await sql`select setval(quote_ident(${name}), ${value}::text::bigint)`;
  });
  await reader.end();
  await distributeOnCitus(db);
}
