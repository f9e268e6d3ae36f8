import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "@/lib/user-error";
import type { Database } from "./connect";
import { LOCKS } from "./locks";

/** Applies the SQL files that the database lacks, all or none. Copies that start together take turns. */
export async function migrate(db: Database, migrationsFolder: string): Promise<void> {
  const files = (await readdir(migrationsFolder)).filter((file) => file.endsWith(".sql")).sort();
  await db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.migrations})`;
    await sql`create table if not exists migrations (name text primary key, applied_at timestamptz not null default now())`;
    const applied = (await sql<{ name: string }[]>`select name from migrations`).map((row) => row.name);
    const newer = applied.find((name) => !files.includes(name));
    if (newer) {
      throw new UserError(
        `A newer Lastword has upgraded this database (migration ${newer}). Run that version or a later one.`,
      );
    }
    for (const file of files.filter((name) => !applied.includes(name))) {
      await sql.unsafe(await readFile(join(migrationsFolder, file), "utf8"));
      await sql`insert into migrations (name) values (${file})`;
    }
  });
}
