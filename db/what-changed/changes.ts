import type { TimeWindow } from "@/lib/base/time";
import { isOneOf } from "@/lib/base/values";
import { findChange, namesBadEnding } from "@/lib/changes/find-change";
import type { CallerCalls, CallSource, SeriesCounts, StoredCall } from "@/lib/changes/source";
import type { Change } from "@/lib/changes/types";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import { searchedId, type TraceFilter } from "@/lib/model/filter";
import type { Proportion } from "@/lib/stats/proportion";
import type { QueryScope } from "../core/scope";
import { callMetrics } from "../counts/call-counts";
import { entryTime, inWindow } from "../counts/entry-time";
import { type Fragment, joined, select } from "../counts/selection";
import { idList } from "../counts/series";
import { countsBySeries } from "../counts/series-counts";

async function callSource(scope: QueryScope, filter: TraceFilter): Promise<CallSource> {
  const { db, project } = scope;
  const sql = db.reader;
  const selection = await select(scope, { ...filter, time: { from: new Date(0) } });
  const { facetConditions, baseCondition, entryCondition, retained } = selection;
  const conditions = (onEnding: boolean): Fragment[] =>
    facetConditions.filter(([key]) => isOneOf(ENDING_KEYS, key) === onEnding).map(([, condition]) => condition);
  const isCounted = joined(sql, [baseCondition, sql`s.kind = 'call'`, ...conditions(false)], "and");
  const matches = joined(sql, [sql`true`, ...conditions(true)], "and");
  const kept = ({ from, to }: TimeWindow): TimeWindow => ({ from: from > retained.from ? from : retained.from, to });
  const entriesIn = (window: TimeWindow): Fragment => sql`
    from entries e where e.project_id = ${project.id} and ${inWindow(sql, selection, kept(window))}
      and ${entryCondition ?? sql`true`}`;
  // Under `at=end` the whole analysis places a call at its end, as the counts and the links do.
  const startMs = sql`floor(date_part('epoch', ${entryTime(sql, selection)}) * 1000)`;

  return {
    counts: (window, bucketMs): Promise<SeriesCounts[]> =>
      countsBySeries(scope, { ...selection, window, retained: kept(window) }, { isCounted, matches }, bucketMs),

    async calls({ seriesIds, user, windows, limit }): Promise<StoredCall[]> {
      const [first, last] = [windows[0], windows.at(-1)];
      if (!first || !last) return [];
      const slices = windows.map((window) => sql`(${inWindow(sql, selection, window)})`);
      return await sql<StoredCall[]>`
        select e.series_id as "seriesId", replace(e.trace_id::text, '-', '') as "traceId", encode(e.span_id, 'hex') as "spanId",
          ${startMs} as "startMs", e.duration_ms as "durationMs", e.user_id as "user", e.max_tokens as "maxTokens",
          e.input_tokens as "inputTokens", e.output_tokens as "outputTokens", e.finish_raw as "finishRaw"
        ${entriesIn({ from: first.from, to: last.to })} and (${joined(sql, slices, "or")})
          and ${seriesIds ? sql`e.series_id = any(${seriesIds}::bigint[])` : sql`true`} and ${user === undefined ? sql`true` : sql`e.user_id = ${user}`}
        limit ${limit}`;
    },

    async callers(seriesIds, window, leastCalls): Promise<CallerCalls[]> {
      return await sql<CallerCalls[]>`
        select e.user_id as "user", json_agg(e.series_id::text) as "seriesIds", json_agg(${startMs}) as "startsMs"
        ${entriesIn(window)} and e.series_id = any(${idList(sql, seriesIds)})
        group by e.user_id, coalesce(e.user_id, e.session_id, e.trace_id::text) having count(*) >= ${leastCalls}`;
    },

    async rate(narrowed): Promise<Proportion> {
      const { matching, calls } = await callMetrics(scope, narrowed);
      return { bad: matching, total: calls };
    },
  };
}

/** The filter says how the bad calls ended (outcome, cause, error kind or impact) and which calls to look at. */
export async function whatChanged(scope: QueryScope, filter: TraceFilter): Promise<Change | null> {
  // A search for one id leaves one trace, which has no rate.
  if (!namesBadEnding(filter) || searchedId(filter)) return null;
  return findChange(await callSource(scope, filter), filter, scope.now);
}
