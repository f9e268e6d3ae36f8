import { randomBytes } from "node:crypto";
import path from "node:path";
import postgres from "postgres";
import { afterAll, inject } from "vitest";
import { connect, type Database } from "@/db/core/connect";
import { distribute } from "@/db/core/distribute";
import { migrate } from "@/db/core/migrate";

export type TestDatabase = Database & { url: string };

/** With Citus, the coordinator and then its workers: each needs the database. */
const nodes = await listNodes(inject("postgresUrl"));
export const ON_CITUS: boolean = nodes.length > 1;
const created = new Map<string, Database>();

afterAll(async () => {
  for (const [name, db] of created) {
    await db.close();
    for (const node of nodes) {
      // Only a superuser may force out an autovacuum worker, which a plain drop stops by itself.
      await administer(node, `drop database ${name} with (force)`).catch(() =>
        administer(node, `drop database ${name}`),
      );
    }
  }
  created.clear();
});

/** A new, migrated database, distributed if the server is a Citus coordinator. It is closed and dropped when the test file ends. */
export async function createTestDatabase(): Promise<TestDatabase> {
  const db = await createEmptyDatabase();
  await migrate(db, path.join(import.meta.dirname, "..", "db", "migrations"));
  if (ON_CITUS) await distribute(db, nodes.length - 1);
  return db;
}

/** The same without any table. */
export async function createEmptyDatabase(): Promise<TestDatabase> {
  const name = `lastword_test_${randomBytes(8).toString("hex")}`;
  for (const node of nodes) await administer(node, `create database ${name}`);
  const [coordinator, ...workers] = nodes.map((node) => new URL(`/${name}${node.search}`, node)) as [URL, ...URL[]];
  if (workers.length > 0) {
    for (const node of [coordinator, ...workers]) await administer(node, "create extension citus");
    const address = ({ hostname, port }: URL): string => `'${hostname}', ${port}`;
    await administer(coordinator, `select citus_set_coordinator_host(${address(coordinator)})`);
    for (const worker of workers) await administer(coordinator, `select citus_add_node(${address(worker)})`);
  }
  const db = connect(coordinator.href);
  created.set(name, db);
  return { ...db, url: coordinator.href };
}

async function listNodes(serverUrl: string): Promise<URL[]> {
  const server = new URL(serverUrl);
  if ((await administer(server, "select from pg_extension where extname = 'citus'")).length === 0) return [server];
  const rows = await administer(
    server,
    "select nodename || ':' || nodeport as host from pg_dist_node order by groupid",
  );
  return rows.map(({ host }) => Object.assign(new URL(server), { host }));
}

async function administer(server: URL, statement: string): Promise<postgres.Row[]> {
  const sql = postgres(server.href, { max: 1, onnotice: () => {} });
  return await sql.unsafe(statement).finally(() => sql.end());
}
