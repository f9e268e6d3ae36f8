import { pipeline } from "node:stream/promises";
import { errorCode, UserError } from "@/lib/base/user-error";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import type { Database, Sql } from "../core/connect";
import { LOCKS } from "../core/locks";
import { appliedMigrations, applyMigrations, listMigrations } from "../core/migrate";
import { createPartition, listPartitions } from "../core/partitions";
import { listTables } from "../core/tables";
import { type ClosedDoors, closeDoors } from "./close-doors";
import { BackupReader, type Manifest, type RowCounts } from "./format";
import { prepareForCopy } from "./session";

/** What a server writes before anyone has used it. Rows in any other table are someone's data. */
const WRITTEN_AT_START = [
  "migrations",
  "server_settings",
  "access_links",
  "sign_in_attempts",
  "auth_verifications",
  "uptimes",
];

export interface RestoreOptions {
  migrationsFolder: string;
  onProgress?(step: string): void;
}

export interface Restored {
  manifest: Manifest;
  rows: RowCounts;
  /** The migrations that came after the backup. */
  upgrades: string[];
  closed: ClosedDoors;
}

function notEmpty(why: string): UserError {
  return new UserError(`The database is not empty: ${why}. Restore into a new database, or a new DATA_DIR.`);
}

/** Lets through a database with no tables, or one that Lastword has only set up, and keeps others out of it. */
async function claimEmpty(sql: Sql, manifest: Manifest): Promise<void> {
  await sql`select pg_advisory_xact_lock(${LOCKS.migrations})`;
  const names = (await listTables(sql)).map(({ name }) => name);
  if (names.length === 0) return;
  if (!names.includes("migrations")) throw notEmpty(`it has the table ${names[0]}`);
  const refuseIfUsed = async (): Promise<void> => {
    for (const name of names.filter((name) => !WRITTEN_AT_START.includes(name))) {
      const used = name === "projects" ? sql`slug <> ${DEFAULT_PROJECT}` : sql`true`;
      if ((await sql`select 1 from ${sql(name)} where ${used} limit 1`).count > 0)
        throw notEmpty(`it has rows in ${name}`);
    }
  };
  // First without the lock, so that pointing at a live database by mistake does not stall it.
  await refuseIfUsed();
  await sql`lock table ${sql(names)}`;
  await refuseIfUsed();
  const later = (await appliedMigrations(sql)).find((name) => !manifest.migrations.includes(name));
  if (later) throw notEmpty(`it has the tables of a later version than the backup's (migration ${later})`);
}

async function load(sql: Sql, reader: BackupReader, manifest: Manifest, report: (step: string) => void): Promise<void> {
  for (const { name } of manifest.tables.toReversed()) await sql`delete from ${sql(name)}`;
  // A new database would put all that is older than itself into one partition, which retention cannot drop.
  for (const { name } of await listPartitions(sql)) await sql`drop table ${sql(name)}`;
  for (const { name, parent, from, to } of manifest.partitions) {
    await createPartition(sql, { name, parent, from: from ? new Date(from) : null, to: new Date(to) });
  }
  for (const { name, columns } of manifest.tables) {
    report(`Restoring ${name}`);
    await pipeline(reader.data(name), await sql`copy ${sql(name)} (${sql(columns)}) from stdin`.writable());
  }
}

async function analyze(sql: Sql): Promise<void> {
  await sql`analyze ${sql((await listTables(sql)).map(({ name }) => name))}`;
}

/** Builds the tables as they were at the backup, fills them, and migrates on from there, in one transaction. */
export async function restoreBackup(
  db: Database,
  source: AsyncIterable<Buffer>,
  { migrationsFolder, onProgress = (): void => {} }: RestoreOptions,
): Promise<Restored> {
  const reader = new BackupReader(source);
  const [manifest, known] = [await reader.manifest(), await listMigrations(migrationsFolder)];
  const unknown = manifest.migrations.find((name) => !known.includes(name));
  if (unknown) {
    throw new UserError(`A newer Lastword made this backup (migration ${unknown}). Restore it with that version.`);
  }
  const { rows, closed } = await db.writer.begin(async (sql) => {
    await prepareForCopy(sql);
    await claimEmpty(sql, manifest);
    await applyMigrations(sql, migrationsFolder, manifest.migrations);
    await load(sql, reader, manifest, onProgress).catch(async (error: unknown) => {
      // Postgres may refuse a garbled row before the checksum has told why.
      if (isBadData(error)) await reader.skipRest();
      throw error;
    });
    const counts = await reader.end();
    for (const { name, value } of manifest.sequences)
      await sql`select setval(quote_ident(${name}), ${value}::text::bigint)`;
    onProgress("Migrating");
    await applyMigrations(sql, migrationsFolder, known);
    return { rows: counts, closed: await closeDoors(sql) };
  });
  onProgress("Gathering statistics");
  // The restore is committed, and stands without them. Citus refuses this inside the transaction.
  await analyze(db.writer).catch(() => {});
  return { manifest, rows, closed, upgrades: known.filter((name) => !manifest.migrations.includes(name)) };
}

/** SQLSTATE classes 22 and 23: a value or a row that does not fit. */
function isBadData(error: unknown): boolean {
  return /^2[23]/.test(errorCode(error) ?? "");
}
