import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "@/lib/base/user-error";
import { checkRights } from "./check-rights";
import type { Database, Sql } from "./connect";
import { LOCKS } from "./locks";

export async function listMigrations(folder: string): Promise<string[]> {
  return (await readdir(folder)).filter((file) => file.endsWith(".sql")).sort();
}

export async function appliedMigrations(sql: Sql): Promise<string[]> {
  return (await sql<{ name: string }[]>`select name from migrations order by name`).map((row) => row.name);
}

/** Citus sends a statement on to its workers only if it came alone. One ends with a line's last `;`, outside `$$`. */
function statementsOf(script: string): string[] {
  const statements = [""];
  for (const line of script.split("\n")) {
    const statement = `${statements.pop()}${line}\n`;
    const ends =
      line.trimEnd().endsWith(";") && !line.trimStart().startsWith("--") && statement.split("$$").length % 2 === 1;
    statements.push(statement, ...(ends ? [""] : []));
  }
  return statements.filter((statement) => statement.trim());
}

function tablesMadeBy(script: string): string[] {
  return script.match(/(?<=^create table )\w+/gm) ?? [];
}

/** Applies those of `files` that the database lacks, in the caller's transaction. Copies that start together take turns. */
export async function applyMigrations(sql: Sql, folder: string, files: string[]): Promise<void> {
  const scripts = new Map<string, string>();
  for (const file of files) scripts.set(file, await readFile(join(folder, file), "utf8"));
  // A time limit that was set for the user would stop a long migration at every start.
  await sql`set local statement_timeout = 0`;
  await sql`set local lock_timeout = 0`;
  await sql`select pg_advisory_xact_lock(${LOCKS.migrations})`;
  await checkRights(sql, ["migrations", ...[...scripts.values()].flatMap(tablesMadeBy)]);
  await sql`create table if not exists migrations (name text primary key, applied_at timestamptz not null default now())`;
  // Lets one transaction on Citus change both sharded and copied tables. Postgres itself ignores it.
  await sql`set local citus.multi_shard_modify_mode = 'sequential'`;
  const applied = await appliedMigrations(sql);
  const newer = applied.find((name) => !files.includes(name));
  if (newer) {
    throw new UserError(
      `A newer Lastword has upgraded this database (migration ${newer}). Run that version or a later one.`,
    );
  }
  for (const [file, script] of scripts) {
    if (applied.includes(file)) continue;
    for (const statement of statementsOf(script)) await sql.unsafe(statement);
    await sql`insert into migrations (name) values (${file})`;
  }
}

/** Brings the database up to date, all or nothing. */
export async function migrate(db: Database, folder: string): Promise<void> {
  const files = await listMigrations(folder);
  await db.writer.begin((sql) => applyMigrations(sql, folder, files));
}
