import type { Sql } from "../core/connect";

/** For this transaction: values in a text form that any server reads back exactly, and no time limit from the role. */
export async function prepareForCopy(sql: Sql): Promise<void> {
  await sql.unsafe(`
    set local datestyle = 'ISO'; set local intervalstyle = 'postgres'; set local extra_float_digits = 3;
    set local bytea_output = 'hex'; set local statement_timeout = 0; set local lock_timeout = 0;
    set local idle_in_transaction_session_timeout = 0`);
  // On Citus, partitions can be added only while each worker has been reached over a single connection.
  await sql`set local citus.multi_shard_modify_mode = 'sequential'`;
}
