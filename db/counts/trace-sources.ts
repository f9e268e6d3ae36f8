import type { QueryScope } from "../core/scope";
import { packTraceGroup } from "./blocks";
import { tracesCrossing } from "./crossing";
import { entriesCrossing, inWindow } from "./entry-time";
import type { CountSources } from "./read-counts";
import { splitByGrain, type WindowPart } from "./segments";
import { type Fragment, joined, type Selection } from "./selection";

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

/** Traces are counted over the whole window, and only as far back as they are kept. */
export function traceSources(scope: QueryScope, selection: Selection): CountSources {
  const sql = scope.db.reader;
  const { entryCondition, retained } = selection;
  if (retained.from >= retained.to) return { segments: [], unstored: null };
  const segments = entryCondition ? [] : splitByGrain(retained, scope.now);
  const sources = entryCondition
    ? fromEntries(scope, selection, entryCondition)
    : besideCounts(scope, selection, segments);
  const unstored = sql`
    select 0 as "startMs", string_agg(${sql.unsafe(packTraceGroup("by_trace", "by_span"))}, ',') as numbers
    from (
      select series, sum(by_trace) as by_trace, sum(by_span) as by_span
      from (${joined(sql, sources, "union all")}) as source (series, by_trace, by_span) where series <> '{}' group by series
    ) grouped`;
  return { segments, unstored };
}
