import { randomBytes } from "node:crypto";
import path from "node:path";
import postgres from "postgres";
import { afterAll, inject } from "vitest";
import { connect, type Database } from "./connect";
import { migrate } from "./migrate";

export type TestDatabase = Database & { url: string };

const created = new Map<string, Database>();

afterAll(async () => {
  for (const [name, db] of created) {
    await db.close();
    await administer(`drop database ${name} with (force)`);
  }
  created.clear();
});

/** A new, migrated database. It is closed and dropped when the test file ends. */
export async function createTestDatabase(): Promise<TestDatabase> {
  const db = await createEmptyDatabase();
  await migrate(db, path.join(import.meta.dirname, "migrations"));
  return db;
}

/** The same without any table. */
export async function createEmptyDatabase(): Promise<TestDatabase> {
  const name = `lastword_test_${randomBytes(8).toString("hex")}`;
  await administer(`create database ${name}`);
  const url = new URL(inject("postgresUrl"));
  url.pathname = name;
  const db = connect(url.href);
  created.set(name, db);
  return { ...db, url: url.href };
}

async function administer(statement: string): Promise<void> {
  const sql = postgres(inject("postgresUrl"), { max: 1 });
  await sql.unsafe(statement).finally(() => sql.end());
}
