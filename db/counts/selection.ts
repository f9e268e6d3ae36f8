import type postgres from "postgres";
import { DAY_MS, floorTo, type TimeWindow } from "@/lib/base/time";
import { FACET_KEYS, type FacetKey } from "@/lib/model/dimensions";
import { filtersBySpan, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { keysInUse, seriesTest } from "@/lib/model/matcher";
import { findOwnDimension } from "@/lib/model/own-dimensions";
import { retentionStart } from "@/lib/model/project";
import { plainName } from "@/lib/model/renames";
import { searchedId } from "@/lib/model/searched-id";
import { MAX_CLOCK_SKEW_MS, type Moment, resolveTime } from "@/lib/model/time-range";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { earliestStartOf, inWindow } from "./entry-time";
import { findNews } from "./news";
import { type AttributeFilters, attributeFilters } from "./own-values";
import { searchConditions } from "./search";
import { type FoundIds, findIds } from "./search-ids";

export type Fragment = postgres.Fragment;

/** A filter as SQL. Every list and count is built from one of these, which is why they agree. */
export interface Selection {
  /** As asked for. A range is open at the top, so that a sender whose clock runs ahead is seen at once. */
  window: TimeWindow;
  /** The part of the window that retention has not hidden. */
  retained: TimeWindow;
  /** The window applies to the matching span rather than to the trace's start. */
  bySpan: boolean;
  /** Which moment of that span: see `inWindow`. */
  at: Moment;
  /** No entry in the window began earlier. */
  earliestStart: Date;
  /** On `series s`, one for each filter in use. */
  facetConditions: [FacetKey, Fragment][];
  /** The filters on the project's own dimensions that series answer. */
  counted: AttributeFilters["counted"];
  /** Counts from before this lack a dimension that is asked about. Their traces are gone. */
  countedFromMs: number;
  /** On `series s`: the project's, as far as the window may need them. */
  seriesInUse: Fragment;
  /** On `series s`: the project, the traces shown and the search text. */
  baseCondition: Fragment;
  /** The search text, if `baseCondition` has it. */
  seriesSearch: string | null;
  /** `baseCondition` leaves out the series that `isOtherTrace`. */
  runsOnly: boolean;
  /** On `series s`: all of the above. */
  seriesCondition: Fragment;
  /** On `entries e`: the filters that the counts cannot answer, if any is in use. */
  entryCondition: Fragment | null;
  /** The same for a trace that is listed: without what all of its entries pass alike. */
  withinTrace: Fragment;
  /** On `entries e`: the one of its trace that the search text names, if it does. */
  searchedEntry?: Fragment;
}

export function joined(sql: Sql, fragments: Fragment[], separator: "and" | "or" | "union all" | ","): Fragment {
  return fragments.reduce((all, next) => sql`${all} ${sql.unsafe(separator)} ${next}`);
}

export function facetCondition(sql: Sql, filter: TraceFilter, key: FacetKey): Fragment {
  const { bits, column, values } = seriesTest(filter, key);
  const ways = [
    ...(column ? [sql`s.${sql(column)} = any(${values}::text[])`] : []),
    ...(column && values.includes(NO_VALUE) ? [sql`s.${sql(column)} is null`] : []),
    ...(column === "operation"
      ? [sql`s.former_operation = any(${values}::text[])`, sql`s.operation = any(${values.map(plainName)}::text[])`]
      : []),
    ...(bits ? [sql`(s.outcomes & ${bits}) <> 0`] : []),
  ];
  return sql`(${joined(sql, ways, "or")})`;
}

function callerConditions(sql: Sql, { user, session }: TraceFilter): Fragment[] {
  return [
    ...(user.length > 0 ? [sql`e.user_id = any(${user}::text[])`] : []),
    ...(session.length > 0 ? [sql`e.session_id = any(${session}::text[])`] : []),
  ];
}

/** On `series s`. Every release brings new series and they are kept for months, so a query skips those long unused. */
export function seriesUsedSince({ db, project }: QueryScope, from: Date): Fragment {
  // A series is in use a little after it was last marked: marks are cached, and a span may be a day ahead.
  return db.reader`s.project_id = ${project.id} and s.last_used >= least(${from}::timestamptz::date, current_date) - 3`;
}

function windowOf(filter: TraceFilter, { traceIds }: FoundIds, now: Date): TimeWindow {
  const latest = floorTo(+now + MAX_CLOCK_SKEW_MS + DAY_MS, DAY_MS);
  // Whoever pastes an id wants its trace, whatever the range. An alert goes by the end, and keeps its window
  // when its text happens to begin an id.
  if (traceIds.length > 0 && (filter.at === "start" || searchedId(filter))) return { from: new Date(0), to: latest };
  const { from } = resolveTime(filter.time, now);
  const to = "to" in filter.time && filter.time.to ? filter.time.to : latest;
  return { from: new Date(Math.max(0, +from)), to: new Date(Math.max(0, Math.min(+to, +latest))) };
}

/** `grouped` names what the counts will be grouped by. */
export async function select(scope: QueryScope, filter: TraceFilter, grouped: string[] = []): Promise<Selection> {
  const { db, project, now } = scope;
  const sql = db.reader;
  const ids = await findIds(scope, filter);
  const range = windowOf(filter, ids, now);
  const news = filter.newSince && (await findNews(scope, filter, filter.newSince, range.from));
  const window = { from: news?.from ?? range.from, to: range.to };
  const retained = { from: new Date(Math.max(+window.from, +retentionStart(project, now))), to: window.to };
  const { at } = filter;
  const earliestStart =
    at === "end" ? await earliestStartOf(scope, retained, retentionStart(project, now)) : retained.from;
  const search = await searchConditions(
    scope,
    filter,
    ids,
    { from: earliestStart, to: retained.to },
    seriesUsedSince(scope, earliestStart),
  );
  const facetConditions = keysInUse(filter, FACET_KEYS).map((key): [FacetKey, Fragment] => [
    key,
    facetCondition(sql, filter, key),
  ]);
  const shown = filter.show === "runs" ? sql`(s.kind <> 'trace' or s.agent_only is true)` : sql`true`;
  const seriesInUse = seriesUsedSince(scope, window.from);
  const baseCondition = sql`${seriesInUse} and ${shown} and ${search.series ?? sql`true`}`;
  const attributes = await attributeFilters(scope, filter, seriesInUse);
  const asked = [...grouped, ...attributes.counted.map(([name]) => name)];
  const withinTrace = [
    ...callerConditions(sql, filter),
    ...attributes.onEntries.map((ways) => sql`(${joined(sql, ways, "or")})`),
    ...(search.entry ? [search.entry] : []),
  ];
  const onEntries = news ? [...withinTrace, news.entry] : withinTrace;
  return {
    window,
    retained,
    bySpan: filtersBySpan(filter),
    at,
    earliestStart,
    facetConditions,
    counted: attributes.counted,
    countedFromMs: Math.max(0, ...asked.map((name) => findOwnDimension(project, name)?.countedFromMs ?? 0)),
    seriesInUse,
    baseCondition,
    seriesSearch: search.series ? filter.q : null,
    runsOnly: filter.show === "runs",
    seriesCondition: joined(
      sql,
      [baseCondition, ...facetConditions.map(([, condition]) => condition), ...attributes.onSeries],
      "and",
    ),
    entryCondition: onEntries.length > 0 ? joined(sql, onEntries, "and") : null,
    withinTrace: joined(sql, [sql`true`, ...withinTrace], "and"),
    searchedEntry: ids.ofResponse,
  };
}

/**
 * Joins `entries e` to the `series s` that pass a condition. Statistics know nothing of a new project, and without
 * "is true" the planner would go through all of its series again for each entry.
 */
export function joinSeries(sql: Sql, condition: Fragment): Fragment {
  return sql`join series s on s.id = e.series_id and (${condition}) is true`;
}

/** The matching rows of `entries e` joined to `series s`: follow it with `and …` or `group by …`. */
export function fromMatchingEntries({ db, project }: QueryScope, selection: Selection): Fragment {
  const { seriesCondition, entryCondition } = selection;
  const sql = db.reader;
  return sql`
    from entries e ${joinSeries(sql, seriesCondition)}
    where e.project_id = ${project.id} and ${inWindow(sql, selection)} and ${entryCondition ?? sql`true`}`;
}

/** The same for the entries by which traces are listed: unless the filter is about spans, the trace's start is what counts. */
export function fromListedEntries(scope: QueryScope, selection: Selection): Fragment {
  if (selection.bySpan) return fromMatchingEntries(scope, selection);
  const { retained, seriesCondition, entryCondition } = selection;
  const sql = scope.db.reader;
  return sql`
    from entries e ${joinSeries(sql, seriesCondition)}
    where e.project_id = ${scope.project.id} and e.start_time >= ${retained.from}
      and e.trace_start_time >= ${retained.from} and e.trace_start_time < ${retained.to} and ${entryCondition ?? sql`true`}`;
}
