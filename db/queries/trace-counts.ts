import { countFacets, type FacetSeries, type TraceGroup } from "@/lib/traces/facets";
import type { TraceFilter } from "@/lib/traces/filter";
import { resolveTime } from "@/lib/traces/time-range";
import { FACET_KEYS, type TraceCounts } from "@/lib/traces/types";
import { segmentsOf } from "../counts/segments";
import { tracesCrossing } from "./crossing";
import type { QueryScope } from "./scope";
import { type Fragment, joined, type Selection, select } from "./selection";

// Each source yields (series, by_trace, by_span): see TraceGroup.

function fromCounts(scope: QueryScope, { retained }: Selection): Fragment[] {
  const { db, project, now } = scope;
  const sql = db.reader;
  const sources = segmentsOf(retained, now).map(({ from, to, grainMinutes }) => {
    if (!grainMinutes) {
      return sql`select series, 1, 1 from traces where project_id = ${project.id} and start_time >= ${from} and start_time < ${to}`;
    }
    const within = sql`project_id = ${project.id} and bucket >= ${from} and bucket < ${to}`;
    return sql`
      select series, traces, traces from trace_counts where grain_minutes = ${grainMinutes} and ${within}
      union all select series, traces, traces from trace_count_changes where ${within}`;
  });
  // The counts go by a trace's start. For one that crosses an end of the window, only some of its series are inside.
  const crossingEnd = sql`(select * from ${tracesCrossing(scope, retained.to)} t where start_time >= ${retained.from})`;
  return [
    ...sources,
    sql`select series, 0, -1 from ${crossingEnd} t`,
    sql`
      select array(
        select distinct series_id from entries
        where trace_id = t.trace_id and project_id = t.project_id and start_time between t.start_time and t.last_entry_time
          and start_time >= ${retained.from} and start_time < ${retained.to}
      ), 0, 1
      from (${tracesCrossing(scope, retained.from)} union all ${crossingEnd}) t`,
  ];
}

function fromEntries({ db, project }: QueryScope, { retained }: Selection, entryCondition: Fragment): Fragment[] {
  const sql = db.reader;
  const matching = sql`e.project_id = ${project.id} and e.start_time >= ${retained.from} and ${entryCondition}`;
  return [
    sql`select array_agg(distinct series_id), 0, 1 from entries e where ${matching} and e.start_time < ${retained.to} group by trace_id`,
    sql`
      select array_agg(distinct series_id), 1, 0 from entries e join traces t using (trace_id, project_id)
      where ${matching} and t.start_time >= ${retained.from} and t.start_time < ${retained.to} group by trace_id`,
  ];
}

export async function countTraces(scope: QueryScope, filter: TraceFilter): Promise<TraceCounts> {
  const sql = scope.db.reader;
  const selection = await select(scope, filter);
  const { entryCondition, baseCondition, facetConditions, retained } = selection;
  if (retained.from >= retained.to) return countFacets([], [], filter);
  const sources = entryCondition ? fromEntries(scope, selection, entryCondition) : fromCounts(scope, selection);
  // As one JSON text, since tens of thousands of rows take the driver several times longer.
  const [{ groups }] = await sql<[{ groups: TraceGroup[] }]>`
    select ('[' || coalesce(string_agg(concat('[[', array_to_string(series, ','), '],', by_trace, ',', by_span, ']'), ','), '') || ']')::json as groups
    from (
      select series, sum(by_trace) as by_trace, sum(by_span) as by_span
      from (${joined(sql, sources, "union all")}) as source (series, by_trace, by_span) group by series
    ) grouped`;
  const ids = new Set<number>();
  for (const [held] of groups) for (const id of held) ids.add(id);
  const failures = facetConditions.map(
    ([key, condition]) => sql`case when (${condition}) is not true then ${key}::text end`,
  );
  const failed = joined(sql, [sql`null::text`, ...failures], ",");
  const series = await sql<FacetSeries[]>`
    select s.id::float8, s.outcomes, ${sql(FACET_KEYS.filter((key) => key !== "outcome"))}, coalesce(${failed}) as fails
    from series s
    where s.id = any((select ${`{${[...ids]}}`}::text::bigint[])::bigint[]) and ${baseCondition} and num_nonnulls(${failed}) <= 1`;
  return countFacets(groups, series, filter);
}

/** Matching traces that began after `since`, which is the start of the newest trace that the reader has seen. */
export async function countNewTraces(scope: QueryScope, filter: TraceFilter, since: Date): Promise<number> {
  const { db, project, now } = scope;
  const sql = db.reader;
  const from = new Date(Math.max(+since + 1, +resolveTime(filter.time, now).from));
  const selection = await select(scope, {
    ...filter,
    time: { from, to: "to" in filter.time ? filter.time.to : undefined },
  });
  const { retained, seriesCondition, entryCondition, bySpan } = selection;
  const [row] = await sql<{ traces: number }[]>`
    select count(distinct trace_id)::int as traces
    from traces t join entries e using (trace_id, project_id) join series s on s.id = e.series_id
    where t.project_id = ${project.id} and t.start_time >= ${retained.from} and t.start_time < ${retained.to}
      and e.start_time >= ${retained.from} and ${bySpan ? sql`e.start_time < ${retained.to}` : sql`true`}
      and ${seriesCondition} and ${entryCondition ?? sql`true`}`;
  return row?.traces ?? 0;
}
