import { randomBytes } from "node:crypto";
import postgres from "postgres";

export interface ScratchDatabase {
  url: string;
  drop(): Promise<void>;
}

/** The server alone, or if it is a Citus coordinator, it and then its workers. */
export async function listNodes(serverUrl: string): Promise<URL[]> {
  const server = new URL(serverUrl);
  if ((await administer(server, "select from pg_extension where extname = 'citus'")).length === 0) return [server];
  const rows = await administer(
    server,
    "select nodename || ':' || nodeport as host from pg_dist_node order by groupid",
  );
  return rows.map(({ host }) => Object.assign(new URL(server), { host }));
}

/** A new, empty database on each node. Several nodes are joined as a coordinator and its workers. */
export async function createScratchDatabase(nodes: URL[]): Promise<ScratchDatabase> {
  const name = `lastword_test_${randomBytes(8).toString("hex")}`;
  for (const node of nodes) await administer(node, `create database ${name}`);
  const [coordinator, ...workers] = nodes.map((node) => new URL(`/${name}${node.search}`, node)) as [URL, ...URL[]];
  if (workers.length > 0) {
    for (const node of [coordinator, ...workers]) await administer(node, "create extension citus");
    const address = ({ hostname, port }: URL): string => `'${hostname}', ${port}`;
    await administer(coordinator, `select citus_set_coordinator_host(${address(coordinator)})`);
    for (const worker of workers) await administer(coordinator, `select citus_add_node(${address(worker)})`);
  }
  return {
    url: coordinator.href,
    drop: async (): Promise<void> => {
      for (const node of nodes) {
        // Only a superuser may force out an autovacuum worker, which a plain drop stops by itself.
        await administer(node, `drop database ${name} with (force)`).catch(() =>
          administer(node, `drop database ${name}`),
        );
      }
    },
  };
}

export async function administer(server: URL, statement: string): Promise<postgres.Row[]> {
  const sql = postgres(server.href, { max: 1, onnotice: () => {} });
  return await sql.unsafe(statement).finally(() => sql.end());
}
