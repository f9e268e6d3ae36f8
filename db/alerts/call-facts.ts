import type { GroupKey } from "@/lib/alerts/names";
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
