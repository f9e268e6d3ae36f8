import type { Sql } from "../core/connect";

/**
 * Takes these traces' locks in sorted order, with a row that has no spans for each that is not stored. Returns the ids
 * of those rows. An upsert does the locking because Citus has no `for update` across shards.
 */
export async function lockOrReserveTraces(sql: Sql, projectId: number, traceIds: string[]): Promise<string[]> {
  const reserved = await sql<{ id: string }[]>`
    insert into traces (trace_id, project_id, start_time, last_entry_time, first_span_time, last_span_time, duration_ms, tokens,
      span_count, call_count, outcomes, rules_version, errored, has_root, series, name)
    select id, ${projectId}, now(), now(), now(), now(), 0, 0, 0, 0, 0, 0, false, false, '{}', ''
    from unnest(${[...new Set(traceIds)]}::uuid[]) as id order by id
    on conflict (trace_id, project_id) do update set derive_at = null where false
    returning trace_id as id`;
  return reserved.map((row) => row.id);
}

/** The same, leaving no row behind. Returns how many of the traces are stored. */
export async function lockTraces(sql: Sql, projectId: number, traceIds: string[]): Promise<number> {
  const absent = await lockOrReserveTraces(sql, projectId, traceIds);
  if (absent.length > 0)
    await sql`delete from traces where project_id = ${projectId} and trace_id = any(${absent}::uuid[])`;
  return new Set(traceIds).size - absent.length;
}
