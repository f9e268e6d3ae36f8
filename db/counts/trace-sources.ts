import type { SeriesTable } from "@/lib/model/series-table";
import type { Sql } from "../core/connect";
import { isEntryOfTrace } from "../core/entry-of-trace";
import type { QueryScope } from "../core/scope";
import { type PackedBlock, packTraceGroup } from "./blocks";
import { tracesCrossing } from "./crossing";
import { entriesCrossing, inWindow } from "./entry-time";
import { cutUnstored, splitByGrain } from "./segments";
import { type Fragment, joined, type Selection } from "./selection";
import { type AddBlock, readBlocks } from "./shared-read";

// Each source yields (series, by_trace, by_span): see TRACE_GROUP_HEAD.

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

/** The counts go by a trace's start. For one that crosses an end of the window, only some of its series are inside. */
function acrossEdges(scope: QueryScope, selection: Selection): Fragment[] {
  const { retained } = selection;
  const sql = scope.db.reader;
  const crossing = tracesOverEdges(scope, selection);
  return [
    sql`select series, 0, -1 from ${crossing} t where start_time >= ${retained.from}`,
    sql`
      select array(
        select distinct series_id from entries e where ${isEntryOfTrace(sql)}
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
      select array_agg(distinct series_id), 1, 0 from entries e
      where ${matching} and e.start_time >= ${retained.from} and e.trace_start_time >= ${retained.from} and e.trace_start_time < ${retained.to}
      group by trace_id`,
  ];
}

function asBlock(sql: Sql, sources: Fragment[]): Fragment {
  return sql`
    select 0 as "startMs", string_agg(${sql.unsafe(packTraceGroup("by_trace", "by_span"))}, ',') as numbers
    from (
      select series, sum(by_trace) as by_trace, sum(by_span) as by_span
      from (${joined(sql, sources, "union all")}) as source (series, by_trace, by_span) where series <> '{}' group by series
    ) grouped`;
}

/** The one reader of trace counts. Traces are counted over the whole window, and only as far back as they are kept. */
export async function readTraceCounts(
  scope: QueryScope,
  selection: Selection,
  begin: (table: SeriesTable) => AddBlock,
): Promise<void> {
  const sql = scope.db.reader;
  const { entryCondition, retained, at } = selection;
  if (retained.from >= retained.to) return;
  if (entryCondition) {
    const own = await sql<PackedBlock[]>`${asBlock(sql, fromEntries(scope, selection, entryCondition))}`;
    return readBlocks(scope, { kind: "traces", parts: [], correction: null, own, begin });
  }
  await readBlocks(scope, {
    kind: "traces",
    parts: cutUnstored(splitByGrain(retained, scope.now), retained.from),
    correction: { name: `${+retained.from} ${+retained.to} ${at}`, query: asBlock(sql, acrossEdges(scope, selection)) },
    own: [],
    begin,
  });
}
