import type { SpanKey } from "@/lib/alerts/groups";
import type { GroupKey } from "@/lib/alerts/names";
import type { Series } from "@/lib/model/entries";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { entryTime } from "../counts/entry-time";
import { withCountedNames } from "../counts/renames";
import { fromMatchingEntries, select } from "../counts/selection";
import { columnsOfEntry } from "../counts/tally-each";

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

/** Of each run, the first matching call with a provisional operation. Those that ended first come first. */
export async function firstProvisionalCalls(
  scope: QueryScope,
  filter: TraceFilter,
  limit: number,
): Promise<(SpanKey & { end: Date })[]> {
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  return await sql`
    select replace(trace_id::text, '-', '') as "traceId", encode(span_id, 'hex') as "spanId", ended as end from (
      select distinct on (e.trace_id) e.trace_id, e.span_id, ${entryTime(sql, { at: "end" })} as ended
      ${fromMatchingEntries(scope, selection)} and s.kind = 'call' and s.provisional order by e.trace_id, ended
    ) calls order by ended limit ${limit}`;
}

/** Where these calls are counted now, without those that have been deleted. */
export async function operationsOfCalls(
  scope: QueryScope,
  calls: SpanKey[],
): Promise<Pick<Series, "operation" | "provisional">[]> {
  const sql = scope.db.reader;
  const traceIds = [...new Set(calls.map(({ traceId }) => traceId))];
  const found = await sql<Pick<Series, "operation" | "provisional">[]>`
    select s.operation, s.provisional from entries e join series s on s.id = e.series_id
    where e.trace_id = any(${traceIds}::uuid[]) and (e.project_id = ${scope.project.id}) is true
      and encode(e.span_id, 'hex') = any(${calls.map(({ spanId }) => spanId)}::text[]) and s.kind = 'call'`;
  return withCountedNames(scope, found, "operation");
}
