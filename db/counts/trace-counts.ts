import { countFacets, seriesIn, type TraceGroups } from "@/lib/model/facets";
import type { TraceFilter } from "@/lib/model/filter";
import { SeriesIndex } from "@/lib/model/series-index";
import { resolveTime } from "@/lib/model/time-range";
import type { FacetKey, TraceCounts } from "@/lib/model/types";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { inSnapshot, packTraceGroup, unpack, visitBlocks } from "./blocks";
import { tracesCrossing } from "./crossing";
import { entriesCrossing, inWindow } from "./entry-time";
import { splitByGrain, type WindowPart } from "./segments";
import { type Fragment, joined, type Selection, select } from "./selection";
import { describeSeries, groupSeries, type SeriesGroup } from "./series";

// Each source yields (series, by_trace, by_span): see TraceGroups.

/** The traces whose start does not tell whether their entries are in the window, each once. */
function tracesOverEdges(scope: QueryScope, selection: Selection): Fragment {
  const sql = scope.db.reader;
  const { from, to } = selection.retained;
  const byStart = sql`${tracesCrossing(scope, from)} union all (select * from ${tracesCrossing(scope, to)} t where start_time >= ${from})`;
  if (selection.at === "start") return sql`(${byStart})`;
  return sql`(${byStart} union
    select * from traces
    where (project_id = ${scope.project.id}) is true and trace_id = any(array(select trace_id from ${entriesCrossing(scope, selection)} e)))`;
}

function besideCounts(scope: QueryScope, selection: Selection, segments: WindowPart[]): Fragment[] {
  const { retained } = selection;
  const { db, project } = scope;
  const sql = db.reader;
  const sources = segments.map(({ from, to, grainMinutes }) =>
    grainMinutes
      ? sql`select series, traces, traces from trace_count_changes where project_id = ${project.id} and bucket >= ${from} and bucket < ${to}`
      : sql`select series, 1, 1 from traces where project_id = ${project.id} and start_time >= ${from} and start_time < ${to}`,
  );
  // The counts go by a trace's start. For one that crosses an end of the window, only some of its series are inside.
  const crossing = tracesOverEdges(scope, selection);
  return [
    ...sources,
    sql`select series, 0, -1 from ${crossing} t where start_time >= ${retained.from}`,
    sql`
      select array(
        select distinct series_id from entries e
        where trace_id = t.trace_id and project_id = t.project_id and start_time between t.start_time and t.last_entry_time
          and (${inWindow(sql, selection)}) is true
      ), 0, 1
      from ${crossing} t`,
  ];
}

function fromEntries({ db, project }: QueryScope, selection: Selection, entryCondition: Fragment): Fragment[] {
  const { retained } = selection;
  const sql = db.reader;
  const matching = sql`e.project_id = ${project.id} and ${entryCondition}`;
  return [
    sql`select array_agg(distinct series_id), 0, 1 from entries e where ${matching} and ${inWindow(sql, selection)} group by trace_id`,
    sql`
      select array_agg(distinct series_id), 1, 0 from entries e join traces t using (trace_id, project_id)
      where ${matching} and e.start_time >= ${retained.from} and t.start_time >= ${retained.from} and t.start_time < ${retained.to} group by trace_id`,
  ];
}

/** The series that pass every filter, or all but one, with that one. */
function nearMatches(
  sql: Sql,
  { baseCondition, facetConditions }: Selection,
): Promise<SeriesGroup<{ fails: FacetKey | null }>[]> {
  const failures = facetConditions.map(
    ([key, condition]) => sql`case when (${condition}) is not true then ${key}::text end`,
  );
  const failed = joined(sql, [sql`null::text`, ...failures], ",");
  return groupSeries(sql, sql`${baseCondition} and num_nonnulls(${failed}) <= 1`, [sql`coalesce(${failed}) as fails`]);
}

export async function countTraces(scope: QueryScope, filter: TraceFilter): Promise<TraceCounts> {
  const selection = await select(scope, filter);
  const { entryCondition, retained } = selection;
  if (retained.from >= retained.to) return countFacets([], [], filter, () => null);
  const segments = entryCondition ? [] : splitByGrain(retained, scope.now);
  const sources = entryCondition
    ? fromEntries(scope, selection, entryCondition)
    : besideCounts(scope, selection, segments);
  const groups: TraceGroups[] = [];
  const near = await inSnapshot(scope.db, async (sql) => {
    const [[{ loose }], series] = await Promise.all([
      sql<[{ loose: string | null }]>`
        select string_agg(${sql.unsafe(packTraceGroup("by_trace", "by_span"))}, ',') as loose
        from (
          select series, sum(by_trace) as by_trace, sum(by_span) as by_span
          from (${joined(sql, sources, "union all")}) as source (series, by_trace, by_span) where series <> '{}' group by series
        ) grouped`,
      nearMatches(sql, selection),
      visitBlocks(scope, sql, "trace_counts", segments, (_, block) => groups.push(block)),
    ]);
    groups.push(unpack(loose));
    return series;
  });
  const lists = near.map(({ ids }) => ids);
  const index = new SeriesIndex(lists);
  const series = await describeSeries(scope.db, seriesIn(groups, ([] as number[]).concat(...lists)));
  return countFacets(groups, series, filter, (id) => near[index.positionOf(id)]?.values.fails ?? null);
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
      and e.start_time >= ${retained.from} and ${bySpan ? inWindow(sql, selection) : sql`true`}
      and ${seriesCondition} and ${entryCondition ?? sql`true`}`;
  return row?.traces ?? 0;
}
