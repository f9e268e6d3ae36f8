import type { TraceFilter } from "@/lib/model/filter";
import { ROWS_IN_SIGHT } from "@/lib/traces/new-traces";
import type { QueryScope } from "../core/scope";
import { fromListedEntries, select } from "../counts/selection";

export interface NewTraces {
  count: number;
  /** The few that began first, in that order. */
  earliest: { traceId: string; startTime: Date }[];
}

/** What the list holds with `newSince`. */
export async function findNewTraces(scope: QueryScope, filter: TraceFilter, since: Date): Promise<NewTraces> {
  const selection = await select(scope, { ...filter, newSince: since });
  const rows = await scope.db.reader<(NewTraces["earliest"][number] & { total: number })[]>`
    select replace(trace_id::text, '-', '') as "traceId", start as "startTime", (count(*) over ())::int as total
    from (select e.trace_id, min(e.trace_start_time) as start ${fromListedEntries(scope, selection)} group by e.trace_id) listed
    order by start, trace_id limit ${ROWS_IN_SIGHT}`;
  return { count: rows[0]?.total ?? 0, earliest: rows.map(({ traceId, startTime }) => ({ traceId, startTime })) };
}
