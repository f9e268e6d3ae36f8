import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import { SeriesTable } from "@/lib/model/series-table";
import { resolveTime } from "@/lib/model/time-range";
import type { TraceCounts } from "@/lib/model/types";
import type { QueryScope } from "../core/scope";
import { inWindow } from "./entry-time";
import { FacetCounter } from "./facet-counter";
import { readCountedNames } from "./renames";
import { fromMatchingEntries, joinSeries, select } from "./selection";
import { textTest } from "./series";
import { readTraceCounts } from "./trace-sources";

export async function countTraces(scope: QueryScope, filter: TraceFilter): Promise<TraceCounts> {
  const selection = await select(scope, filter);
  const isSearched = await textTest(scope, selection);
  const counterOf = (table: SeriesTable): FacetCounter =>
    new FacetCounter(table, filter, isSearched, scope.project.dimensions, selection.counted);
  let counter = counterOf(new SeriesTable());
  const [countedName] = await Promise.all([
    readCountedNames(scope),
    readTraceCounts(scope, selection, (table) => {
      counter = counterOf(table);
      return (_, block) => counter.add(block);
    }),
  ]);
  return counter.finish(countedName);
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
    from entries e ${joinSeries(sql, seriesCondition)}
    where e.project_id = ${project.id} and e.trace_start_time >= ${retained.from} and e.trace_start_time < ${retained.to}
      and e.start_time >= ${retained.from} and ${bySpan ? inWindow(sql, selection) : sql`true`}
      and ${entryCondition ?? sql`true`}`;
  return row?.traces ?? 0;
}
