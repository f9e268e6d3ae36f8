import { UserError } from "@/lib/base/user-error";
import type { Database, Sql } from "./connect";
import { LOCKS } from "./locks";

/** Each has the trace id in every key and is joined only on it, so all of a trace lives on one worker. */
const SHARDED_TABLES = ["traces", "spans", "entries", "span_logs"];
/** Small, and joined to the sharded ones, so every worker gets a copy. The rest stay on the coordinator. */
const COPIED_TABLES = ["series", "resources"];

export const DEFAULT_SHARDS = 16;

async function hasCitus(sql: Sql): Promise<boolean> {
  return (await sql`select from pg_extension where extname = 'citus'`).count > 0;
}

async function distributedTables(sql: Sql): Promise<string[]> {
  if (!(await hasCitus(sql))) return [];
  return (await sql<{ name: string }[]>`select logicalrelid::text as name from pg_dist_partition`).map(
    ({ name }) => name,
  );
}

export async function isDistributed(sql: Sql): Promise<boolean> {
  return (await distributedTables(sql)).includes("traces");
}

async function countWorkers(sql: Sql): Promise<number> {
  if (!(await hasCitus(sql))) {
    throw new UserError(
      "This database has no Citus extension. Set DATABASE_URL to a Citus coordinator, and run CREATE EXTENSION citus there.",
    );
  }
  const nodes = await sql<
    { groupid: number }[]
  >`select groupid from pg_dist_node where isactive and noderole = 'primary'`;
  if (!nodes.some(({ groupid }) => groupid === 0))
    throw new UserError("The coordinator has no address. Give it one with citus_set_coordinator_host(host, port).");
  if (nodes.length === 1) throw new UserError("Citus has no worker. Add each with citus_add_node(host, port).");
  return nodes.length - 1;
}

/** Shards the big tables over Citus's workers, with the rows they hold: all of them or none. Writes wait meanwhile. */
export async function distribute(
  db: Database,
  shards: number,
  onTable: (name: string) => void = () => {},
): Promise<{ workers: number; changed: boolean }> {
  const workers = await countWorkers(db.writer);
  const changed = await db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.partitions})`;
    if (await isDistributed(sql)) return false;
    // In the order of ingest, which would otherwise deadlock with this.
    await sql`lock table ${sql([...SHARDED_TABLES, ...COPIED_TABLES])} in access exclusive mode`;
    await sql`set local citus.multi_shard_modify_mode = 'sequential'`;
    await sql`select set_config('citus.shard_count', ${String(shards)}, true)`;
    for (const table of COPIED_TABLES) await sql`select create_reference_table(${table}::regclass)`;
    for (const table of SHARDED_TABLES) {
      onTable(table);
      await sql`select create_distributed_table(${table}::regclass, 'trace_id', colocate_with => ${table === "traces" ? "none" : "traces"})`;
    }
    for (const table of [...SHARDED_TABLES, ...COPIED_TABLES])
      await sql`select truncate_local_data_after_distributing_table(${table}::regclass)`;
    return true;
  });
  return { workers, changed };
}
