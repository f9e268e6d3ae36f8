import type { Sql } from "@/db/core/connect";

/** The columns of `traces` that go by the server's clock, and so differ however alike two traces are. */
export const ARRIVAL_TIMES = ["arrived_at", "flagged_at", "finished_at"];

/** Every row of every table, as sorted text. It finds the tables in another way than a backup does. */
export async function tableContents(sql: Sql): Promise<Record<string, string[]>> {
  const tables = await sql<{ name: string }[]>`
    select tablename as name from pg_tables
    where schemaname = current_schema() and to_regclass(tablename) not in (select inhrelid from pg_inherits)`;
  const contents: Record<string, string[]> = {};
  for (const { name } of tables) {
    // When a migration was applied is each database's own.
    const rows = await sql`select ${name === "migrations" ? sql`name` : sql`t::text`} as row from ${sql(name)} t`;
    contents[name] = rows.map(({ row }) => row).sort();
  }
  return contents;
}
