import path from "node:path";
import { afterAll, inject } from "vitest";
import { connect, type Database } from "@/db/core/connect";
import { distribute } from "@/db/core/distribute";
import { migrate } from "@/db/core/migrate";
import { createScratchDatabase, listNodes, type ScratchDatabase } from "./scratch-database";

export type TestDatabase = Database & { url: string };

/** With Citus, the coordinator and then its workers: each needs the database. */
const nodes = await listNodes(inject("postgresUrl"));
export const ON_CITUS: boolean = nodes.length > 1;
const created = new Map<ScratchDatabase, Database>();

afterAll(async () => {
  for (const [scratch, db] of created) {
    await db.close();
    await scratch.drop();
  }
  created.clear();
});

/** A new, migrated database, distributed if the server is a Citus coordinator. It is closed and dropped when the test file ends. */
export async function createTestDatabase(): Promise<TestDatabase> {
  const db = await createEmptyDatabase();
  await migrate(db, path.join(import.meta.dirname, "..", "db", "migrations"));
  await distributeOnCitus(db);
  return db;
}

export async function distributeOnCitus(db: Database): Promise<void> {
  if (ON_CITUS) await distribute(db, nodes.length - 1);
}

/** The same without any table. */
export async function createEmptyDatabase(): Promise<TestDatabase> {
  const scratch = await createScratchDatabase(nodes);
  const db = connect(scratch.url);
  created.set(scratch, db);
  return { ...db, url: scratch.url };
}
