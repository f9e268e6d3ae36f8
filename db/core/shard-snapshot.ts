import type { Database, Sql } from "./connect";
import { isDistributed } from "./distribute";

// Citus has no snapshot that spans its nodes. Every write to a sharded table also writes to `traces`, so while that
// table is locked against writes, each node's snapshot shows the same moment.

/** On Citus, holds off ingest until this transaction ends. One Postgres needs nothing. */
export async function holdShardsStill(sql: Sql): Promise<void> {
  if (await isDistributed(sql)) await sql`lock table traces in share mode`;
}

/**
 * A read-only transaction that sees one moment throughout. `begin` makes its first statements, and on Citus ingest waits
 * only until those are done.
 */
export async function inSnapshotOfAllShards(
  db: Database,
  begin: (sql: Sql) => Promise<void>,
  read: (sql: Sql) => Promise<void>,
): Promise<void> {
  const transaction = (work: (sql: Sql) => Promise<void>): Promise<unknown> =>
    db.writer.begin("isolation level repeatable read, read only", work);
  if (!(await isDistributed(db.writer))) return void (await transaction((sql) => begin(sql).then(() => read(sql))));
  const { reading } = await db.writer.begin(async (gate) => {
    await holdShardsStill(gate);
    return new Promise<{ reading: Promise<unknown> }>((resolve, reject) => {
      const reading = transaction(async (sql) => {
        // A second connection to a worker would open with a later snapshot.
        await sql`set local citus.multi_shard_modify_mode = 'sequential'`;
        await begin(sql);
        await sql`select count(*) from traces where project_id = 0`;
        resolve({ reading });
        await read(sql);
      });
      reading.catch(reject);
    });
  });
  await reading;
}
