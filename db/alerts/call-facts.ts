import type { FollowedCall } from "@/lib/alerts/groups";
import type { FoundCall } from "@/lib/alerts/moves";
import type { GroupKey } from "@/lib/alerts/names";
import { NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { entryTime } from "../counts/entry-time";
import { withCountedNames } from "../counts/renames";
import { fromMatchingEntries, joinSeries, select } from "../counts/selection";
import { columnsOfEntry } from "../counts/tally-each";
import { anyTrace } from "../ingest/read-stored";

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
  { bucketMs, weighted }: { bucketMs?: number; weighted: boolean },
): Promise<Latency[]> {
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  const bucket = bucketMs
    ? sql`date_bin(${bucketMs}::float8 * interval '1 millisecond', ${entryTime(sql, selection)}, 'epoch')`
    : sql`'epoch'::timestamptz`;
  const [group = sql`''::text`] = await columnsOfEntry(scope, selection, groupBy ? [groupBy] : []);
  const calls = sql`(
    select ${group} as "group", ${bucket} as bucket, e.duration_ms, coalesce(s.weight, 1) as weight
    ${fromMatchingEntries(scope, selection)} and s.kind = 'call') calls`;
  // Samplers keep the slow calls.
  const latencies = await (weighted
    ? sql<Latency[]>`
        select "group", bucket, min(duration_ms)::float8 as p95 from (
          select *, sum(weight) over (alike order by duration_ms) / sum(weight) over alike as reached
          from ${calls} window alike as (partition by "group", bucket)
        ) ranked where reached >= 0.95 group by 1, 2`
    : sql<Latency[]>`
        select "group", bucket, percentile_disc(0.95) within group (order by duration_ms)::float8 as p95
        from ${calls} group by 1, 2`);
  return groupBy === "operation" ? withCountedNames(scope, latencies, "group") : latencies;
}

/** One matching call with a provisional operation from each run, with the first end among them. The earliest come first. */
export async function firstProvisionalCalls(
  scope: QueryScope,
  filter: TraceFilter,
  limit: number,
): Promise<(FollowedCall & { end: Date })[]> {
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  const end = entryTime(sql, { at: "end" });
  return await sql`
    select replace(e.trace_id::text, '-', '') as "traceId", min(encode(e.span_id, 'hex')) as "spanId", count(*)::int as calls,
      min(${end}) as end
    ${fromMatchingEntries(scope, selection)} and s.kind = 'call' and s.provisional group by e.trace_id order by 4 limit ${limit}`;
}

/** Without those that have been deleted. */
export async function findFollowedCalls(scope: QueryScope, followed: FollowedCall[]): Promise<FoundCall[]> {
  const sql = scope.db.reader;
  const counts = new Map(followed.map(({ traceId, calls }) => [traceId, calls]));
  const found = await sql<{ traceId: string; group: string; provisional: boolean }[]>`
    select replace(e.trace_id::text, '-', '') as "traceId", coalesce(s.operation, ${NO_VALUE}) as group, s.provisional is true as provisional
    from entries e ${joinSeries(sql, sql`s.kind = 'call'`)}
    where e.trace_id = ${anyTrace(sql, [...counts.keys()])} and (e.project_id = ${scope.project.id}) is true
      and encode(e.span_id, 'hex') = any(${followed.map(({ spanId }) => spanId)}::text[])`;
  const named = await withCountedNames(scope, found, "group");
  return named.map(({ traceId, ...call }) => ({ ...call, calls: counts.get(traceId) ?? 0 }));
}
