import type { FacetKey } from "@/lib/model/dimensions";
import { countFacets, seriesIn, type TraceGroups } from "@/lib/model/facets";
import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import { SeriesIndex } from "@/lib/model/series-index";
import { resolveTime } from "@/lib/model/time-range";
import type { TraceCounts } from "@/lib/model/types";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { inWindow } from "./entry-time";
import { type CountQuery, readCounts } from "./read-counts";
import { fromMatchingEntries, joined, type Selection, select } from "./selection";
import { describeSeries } from "./series";

/** The series that pass every filter, or all but one, grouped by that one. */
function nearMatches(sql: Sql, { baseCondition, facetConditions }: Selection): CountQuery {
  const failures = facetConditions.map(
    ([key, condition]) => sql`case when (${condition}) is not true then ${key}::text end`,
  );
  const failed = joined(sql, [sql`null::text`, ...failures], ",");
  const series = sql`${baseCondition} and num_nonnulls(${failed}) <= 1`;
  return { table: "trace_counts", series, columns: [sql`coalesce(${failed}) as fails`] };
}

export async function countTraces(scope: QueryScope, filter: TraceFilter): Promise<TraceCounts> {
  const selection = await select(scope, filter);
  const query = nearMatches(scope.db.reader, selection);
  const groups: TraceGroups[] = [];
  const near = await readCounts<{ fails: FacetKey | null }>(
    scope,
    selection,
    query,
    () => (_, block) => groups.push(block),
  );
  const lists = near.map(({ ids }) => ids);
  const index = new SeriesIndex(lists);
  const series = await describeSeries(scope, seriesIn(groups, ([] as number[]).concat(...lists)));
  return countFacets(groups, series, filter, (id) => near[index.positionOf(id)]?.values.fails ?? null);
}

async function countRunsFinished(scope: QueryScope, filter: TraceFilter, since: Date): Promise<number> {
  const sql = scope.db.reader;
  const [listed, finished] = await Promise.all([
    select(scope, filter),
    select(scope, { ...filter, at: "end", time: { from: new Date(+since + 1) } }),
  ]);
  const [row] = await sql<{ runs: number }[]>`
    select count(*)::int as runs ${fromMatchingEntries(scope, finished)} and ${inWindow(sql, listed)}`;
  return row?.runs ?? 0;
}

/** Matching traces that began after `since`. A run joins a list of endings only when it finishes, so that counts there. */
export async function countNewTraces(scope: QueryScope, filter: TraceFilter, since: Date): Promise<number> {
  if (filtersRuns(filter)) return countRunsFinished(scope, filter, since);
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
