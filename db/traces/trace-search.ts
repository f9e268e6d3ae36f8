import type { TraceFilter } from "@/lib/model/filter";
import { termsOf } from "@/lib/model/filter-terms";
import { isEntryOfTrace } from "../core/entry-of-trace";
import type { QueryScope } from "../core/scope";
import { tracesCrossing } from "../counts/crossing";
import { inWindow } from "../counts/entry-time";
import type { Fragment, Selection } from "../counts/selection";
import { comesAfter, orderedBy, type Position, positionColumns, type TraceOrder } from "./trace-order";

// There are two ways to a page of matches. Walking the traces in order is quick when many match, and gathering the
// matching entries to sort them is quick when few do. No estimate tells which, since a filter can be common one day
// and absent the next, so the walk gets a budget and the gathering takes over where it fails.

/** The walk gives up when fewer than one trace in this many matches. */
const WALKED_PER_MATCH = 40;
/** A user or a session with fewer entries than this is gathered straight away. */
const FEW_ENTRIES = 2000;

function timeCondition(scope: QueryScope, { earliestStart: from, retained: { to }, bySpan }: Selection): Fragment {
  const sql = scope.db.reader;
  if (!bySpan) return sql`t.start_time >= ${from} and t.start_time < ${to}`;
  const earliest = sql`(select least(min(start_time), ${from}) from (select start_time from ${tracesCrossing(scope, from)} c offset 0) c)`;
  return sql`t.start_time >= ${earliest} and t.start_time < ${to}`;
}

/** On `entries e`, for all but its series. */
function entryCondition(scope: QueryScope, selection: Selection): Fragment {
  const { from, to } = selection.retained;
  const { bySpan, entryCondition } = selection;
  const sql = scope.db.reader;
  const latest = sql`(select greatest(max(last_entry_time), ${to}) from (select last_entry_time from ${tracesCrossing(scope, to)} c offset 0) c)`;
  const inTime = bySpan
    ? inWindow(sql, selection)
    : sql`e.start_time >= ${from} and e.start_time <= ${latest} and e.trace_start_time >= ${from} and e.trace_start_time < ${to}`;
  return sql`${inTime} and ${entryCondition ? sql`e.project_id = ${scope.project.id} and ${entryCondition}` : sql`true`}`;
}

// "is true" and "offset 0" keep a look-up on its key, whatever the statistics say of a new table or project.

/** On `entries e`. */
function hasSeries({ db }: QueryScope, { seriesCondition }: Selection): Fragment {
  return db.reader`exists (select from series s where s.id = e.series_id and (${seriesCondition}) is true offset 0)`;
}

async function inOrder(
  scope: QueryScope,
  condition: Fragment,
  order: TraceOrder,
  limit: number,
  skip = 0,
): Promise<Position[]> {
  const sql = scope.db.reader;
  return await sql<Position[]>`
    select ${positionColumns(sql, "t.", order)} from traces t
    where t.project_id = ${scope.project.id} and ${comesAfter(sql, "t.", order)} and ${condition}
    order by ${orderedBy(sql, "t.", order)} offset ${skip} limit ${limit}`;
}

/** With `ranOutAt` when the budget ended before the page was full. */
async function walk(
  scope: QueryScope,
  selection: Selection,
  order: TraceOrder,
  limit: number,
): Promise<{ found: Position[]; ranOutAt?: Position }> {
  const sql = scope.db.reader;
  const { retained, earliestStart, bySpan, at, seriesCondition } = selection;
  // Any other sort must keep to its own index, which does not hold the time.
  const inTime =
    order.key === "time"
      ? timeCondition(scope, selection)
      : sql`(t.start_time < ${retained.to} and ${bySpan ? sql`t.last_entry_time` : sql`t.start_time`} >= ${earliestStart}) is true`;
  const [end] = await inOrder(scope, order.key === "time" ? inTime : sql`true`, order, 1, limit * WALKED_PER_MATCH);
  const inBudget = comesAfter(sql, "t.", { ...order, descending: !order.descending }, end ?? null);
  const holdsSeries = sql`exists (select from series s where s.id = any(t.series) and (${seriesCondition}) is true offset 0)`;
  const hasEntry = sql`exists (
    select from entries e where ${isEntryOfTrace(sql)}
      and (${entryCondition(scope, selection)}) is true
      and ${hasSeries(scope, selection)}
    offset 0)`;
  const whollyInside = bySpan
    ? sql`t.start_time >= ${retained.from} and t.last_entry_time < ${retained.to}`
    : sql`true`;
  // A trace's row does not say when its entries ended.
  const inside = at === "end" ? hasEntry : sql`(${whollyInside} or ${hasEntry})`;
  const matches = selection.entryCondition ? hasEntry : sql`${holdsSeries} and ${inside}`;
  const found = await inOrder(scope, sql`${inTime} and ${inBudget} and ${matches}`, order, limit);
  return { found, ranOutAt: found.length < limit ? end : undefined };
}

/** With `since`, only traces that began at or after it. */
async function gather(
  scope: QueryScope,
  selection: Selection,
  order: TraceOrder,
  limit: number,
  since?: Date,
): Promise<Position[]> {
  const sql = scope.db.reader;
  const inSeries = selection.entryCondition
    ? hasSeries(scope, selection)
    : sql`e.series_id = any((select array_agg(s.id) from series s where ${selection.seriesCondition})::bigint[])`;
  const ofEntries = { projectId: scope.project.id };
  const found = new Map<string, Position>();
  // Taking the first rows is far cheaper than making all of them distinct, but one trace may have many.
  for (let after = order.after, rows = limit * 4; found.size < limit; rows *= 2) {
    const entries = await sql<Position[]>`
      select ${positionColumns(sql, ofEntries, order)} from entries e
      where ${inSeries} and ${entryCondition(scope, selection)} and ${comesAfter(sql, ofEntries, order, after)}
        ${since && since > selection.retained.from ? sql`and e.start_time >= ${since} and e.trace_start_time >= ${since}` : sql``}
      order by ${orderedBy(sql, ofEntries, order)} limit ${rows}`;
    for (const entry of entries) found.set(entry.traceId, entry);
    if (entries.length < rows) break;
    after = entries.at(-1) ?? null;
  }
  return [...found.values()].slice(0, limit);
}

async function hasFewEntries(scope: QueryScope, selection: Selection): Promise<boolean> {
  const beyond = await scope.db
    .reader`select from entries e where ${entryCondition(scope, selection)} offset ${FEW_ENTRIES} limit 1`;
  return beyond.count === 0;
}

/** The ids of the first `limit` matching traces in an order. */
export async function findTraceIds(
  scope: QueryScope,
  filter: TraceFilter,
  selection: Selection,
  order: TraceOrder,
  limit: number,
): Promise<string[]> {
  const idsOf = (found: Position[]): string[] => found.map(({ traceId }) => traceId);
  if (termsOf(filter).length === 0 && filter.show !== "runs" && !selection.bySpan && !selection.entryCondition) {
    return idsOf(
      await inOrder(scope, scope.db.reader`${timeCondition(scope, selection)} and t.span_count > 0`, order, limit),
    );
  }
  if ((await scope.db.reader`select from series s where ${selection.seriesCondition} limit 1`).count === 0) return [];
  if (selection.entryCondition && (await hasFewEntries(scope, selection)))
    return idsOf(await gather(scope, selection, order, limit));
  const { found, ranOutAt } = await walk(scope, selection, order, limit);
  if (!ranOutAt) return idsOf(found);
  const [first] = found;
  if (first && order.key === "time" && order.descending) {
    // The walk saw how often matches come, so a stretch that should hold a few pages is tried before the whole range.
    const since = new Date(ranOutAt.value - ((first.value - ranOutAt.value) * 4 * limit) / found.length);
    const recent = await gather(scope, selection, order, limit, since);
    if (recent.length === limit) return idsOf(recent);
  }
  return idsOf(await gather(scope, selection, order, limit));
}
