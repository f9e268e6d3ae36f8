import type { GroupKey } from "@/lib/alerts/names";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { entryTime } from "../counts/entry-time";
import { fromMatchingEntries, select } from "../counts/selection";

// What the stored counts cannot answer, read from the calls themselves.

export interface Latency {
  /** Null for the calls that have no such value, and empty without `groupBy`. */
  group: string | null;
  /** 1970 without `bucketMs`. */
  bucket: Date;
  p95: number;
}

export async function p95Latencies(
  scope: QueryScope,
  filter: TraceFilter,
  groupBy: GroupKey | null,
  bucketMs?: number,
): Promise<Latency[]> {
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  const bucket = bucketMs
    ? sql`date_bin(${bucketMs}::float8 * interval '1 millisecond', ${entryTime(sql, selection)}, 'epoch')`
    : sql`'epoch'::timestamptz`;
  return await sql<Latency[]>`
    select ${groupBy ? sql`s.${sql(groupBy)}` : sql`''::text`} as "group", ${bucket} as bucket,
      percentile_disc(0.95) within group (order by e.duration_ms)::float8 as p95
    ${fromMatchingEntries(scope, selection)} and s.kind = 'call'
    group by 1, 2`;
}

const MOST_CALLS_READ = 200_000;

export interface Reach {
  traces: number;
  users: number;
  sessions: number;
  /** Not every call was read. */
  at_least: boolean;
}

export async function reachOfCalls(scope: QueryScope, filter: TraceFilter): Promise<Reach> {
  const sql = scope.db.reader;
  const [reach] = await sql<[Reach]>`
    select count(distinct trace_id)::int as traces, count(distinct user_id)::int as users,
      count(distinct session_id)::int as sessions, count(*) = ${MOST_CALLS_READ} as at_least
    from (
      select e.trace_id, e.user_id, e.session_id
      ${fromMatchingEntries(scope, await select(scope, filter))} and s.kind = 'call' limit ${MOST_CALLS_READ}
    ) calls`;
  return reach;
}
