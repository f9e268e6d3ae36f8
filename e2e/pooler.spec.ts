import { expect } from "@playwright/test";
import { test } from "./support/database";
import { EVERY_PARAMETER, startPgBouncer } from "./support/pgbouncer";

test("PgBouncer is refused at the start with the remedy, whether it rejects the settings or ignores them", async ({
  lastword,
  openDatabase,
}) => {
  const { url, sql } = await openDatabase();
  for (const [ignored, fault] of [
    [[], "refuses the settings"],
    [EVERY_PARAMETER, "drops settings"],
  ]) {
    await using pooler = await startPgBouncer(url, ignored);
    const server = await lastword.run([], { DATABASE_URL: pooler.url });
    expect(await server.exited).toBe(1);
    expect(server.output()).toMatch(
      new RegExp(`^lastword: .* it ${fault} .* Point DATABASE_URL at Postgres itself.*\n$`),
    );
  }
  expect(await sql`select from pg_tables where schemaname = 'public'`).toHaveLength(0);
});
