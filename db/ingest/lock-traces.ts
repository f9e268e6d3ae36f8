import { fromKeys } from "@/lib/base/tables";
import type { Sql } from "../core/connect";

const RESERVED: Record<string, string> = {
  trace_id: "id",
  project_id: "$1::text::int",
  ...fromKeys(["start_time", "last_entry_time", "first_span_time", "last_span_time"], () => "now()"),
  ...fromKeys(["duration_ms", "tokens", "span_count", "call_count", "outcomes", "rules_version"], () => "0"),
  arrived_at: "now()",
  errored: "false",
  has_root: "false",
  series: "'{}'::bigint[]",
  name: "''",
};

/** A query for these columns of the rows that only hold a lock. It takes `reservedParameters`. */
export function reservedRows(names: string): string {
  return `select ${names.replaceAll(/\w+/g, (name) => RESERVED[name] ?? "null")} from unnest($2::text::uuid[]) as id`;
}

export function reservedParameters(projectId: number, traceIds: string[]): string[] {
  return [String(projectId), `{${traceIds}}`];
}

/**
 * Takes these traces' locks in sorted order, with a row that has no spans for each that is not stored. Returns the ids
 * of those rows. An upsert does the locking because Citus has no `for update` across shards.
 */
export async function lockOrReserveTraces(sql: Sql, projectId: number, traceIds: string[]): Promise<string[]> {
  const names = Object.keys(RESERVED).join(", ");
  const reserved = await sql.unsafe<{ id: string }[]>(
    `insert into traces (${names}) ${reservedRows(names)} order by id
    on conflict (trace_id, project_id) do update set derive_at = null where false
    returning trace_id as id`,
    reservedParameters(projectId, [...new Set(traceIds)]),
    { prepare: true },
  );
  return reserved.map((row) => row.id);
}

/** The same, leaving no row behind. Returns how many of the traces are stored. */
export async function lockTraces(sql: Sql, projectId: number, traceIds: string[]): Promise<number> {
  const absent = await lockOrReserveTraces(sql, projectId, traceIds);
  if (absent.length > 0)
    await sql`delete from traces where project_id = ${projectId} and trace_id = any(${absent}::uuid[])`;
  return new Set(traceIds).size - absent.length;
}
