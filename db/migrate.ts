import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "@/lib/user-error";
import type { Database, Sql } from "./connect";
import { LOCKS } from "./locks";

export async function listMigrations(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((file) => file.endsWith(".sql")).sort();
}

export async function appliedMigrations(sql: Sql): Promise<string[]> {
  return (await sql<{ name: string }[]>`select name from migrations order by name`).map((row) => row.name);
}

/** Applies those of `files` that the database lacks, in the caller's transaction. Copies that start together take turns. */
export async function applyMigrations(sql: Sql, folder: string, files: string[]): Promise<void> {
  await sql`select pg_advisory_xact_lock(${LOCKS.migrations})`;
  await sql`create table if not exists migrations (name text primary key, applied_at timestamptz not null default now())`;
  const applied = await appliedMigrations(sql);
  const newer = applied.find((name) => !files.includes(name));
  if (newer) {
    throw new UserError(
      `A newer Lastword has upgraded this database (migration ${newer}). Run that version or a later one.`,
    );
  }
  for (const file of files.filter((name) => !applied.includes(name))) {
    await sql.unsafe(await readFile(join(folder, file), "utf8"));
    await sql`insert into migrations (name) values (${file})`;
  }
}

/** Brings the database up to date, all or nothing. */
export async function migrate(db: Database, folder: string): Promise<void> {
  const files = await listMigrations(folder);
  await db.writer.begin((sql) => applyMigrations(sql, folder, files));
}
