import { ENDING_COLUMNS } from "@/lib/alerts/measurement";
import type { TimeWindow } from "@/lib/base/time";
import type { CallerCalls, CallSource, CauseCount, Period, StoredCall } from "@/lib/changes/source";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import { populationOf, unitOf } from "@/lib/model/units";
import { type Proportion, proportionOf } from "@/lib/stats/proportion";
import { isOfSameTrace } from "../core/entry-of-trace";
import type { QueryScope } from "../core/scope";
import { entryTime, inWindow } from "../counts/entry-time";
import { type Fragment, joined, select } from "../counts/selection";
import { idList } from "../counts/series";
import { tallyEntries } from "../counts/tally";
import { inSeries } from "../counts/users";
import { seriesCounter } from "./series-counts";

export async function callSource(scope: QueryScope, filter: TraceFilter): Promise<CallSource> {
  const { db, project } = scope;
  const [sql, unit] = [db.reader, unitOf(filter)];
  const selection = await select(scope, { ...filter, time: { from: new Date(0) } });
  const { entryCondition, retained } = selection;
  const { series, count } = await seriesCounter(scope, filter, selection);
  const kept = ({ from, to }: TimeWindow): TimeWindow => ({ from: from > retained.from ? from : retained.from, to });
  // Under `at=end` the whole analysis places a call at its end, as the counts and the links do.
  const startMs = sql`floor(date_part('epoch', ${entryTime(sql, selection)}) * 1000)`;
  // A run is judged by the input that it began with. Its sum grows with a loop, and would be blamed for one.
  // The constant bound spares the planner the days before.
  const firstCallSince = (from: Date): Fragment => sql`(
    select json_build_object('inputTokens', c.input_tokens, 'firstModel', (select model from series where id = c.series_id))
    from entries c
    where ${isOfSameTrace(sql, "c", "e")} and c.series_id <> e.series_id and c.input_tokens is not null
      and c.start_time between e.start_time and ${entryTime(sql, { at: "end" })}
      and ${selection.at === "start" ? sql`c.start_time >= ${from}` : sql`true`}
    order by c.start_time limit 1)`;

  return {
    series,
    counts: (window, bucketMs): Promise<Period[]> => count(window, kept(window), bucketMs),

    async calls({ seriesIds, user, windows, limit }): Promise<StoredCall[]> {
      const [first, last] = [windows[0], windows.at(-1)];
      if (!first || !last) return [];
      const slices = windows.map((window) => sql`(${inWindow(sql, selection, window)})`);
      const sizes =
        unit === "run"
          ? sql`null::int as "inputTokens", e.trace_duration_ms as "durationMs", ${firstCallSince(first.from)} as "firstCall"`
          : sql`e.input_tokens as "inputTokens", e.duration_ms as "durationMs"`;
      const rows = await sql<(StoredCall & { firstCall?: Pick<StoredCall, "inputTokens" | "firstModel"> | null })[]>`
        select e.series_id as "seriesId", replace(e.trace_id::text, '-', '') as "traceId", encode(e.span_id, 'hex') as "spanId",
          ${startMs} as "startMs", ${sizes}, e.user_id as "user", e.max_tokens as "maxTokens",
          e.output_tokens as "outputTokens", e.finish_raw as "finishRaw"
        from entries e
        where e.project_id = ${project.id} and ${inWindow(sql, selection, kept({ from: first.from, to: last.to }))}
          and ${entryCondition ?? sql`true`} and (${joined(sql, slices, "or")})
          and ${seriesIds ? sql`e.series_id = any(${seriesIds}::bigint[])` : sql`true`} and ${user === undefined ? sql`true` : sql`e.user_id = ${user}`}
        limit ${limit}`;
      return unit === "run" ? rows.map(({ firstCall, ...run }) => ({ ...run, ...firstCall })) : rows;
    },

    async callers(seriesIds, window, leastCalls): Promise<CallerCalls[]> {
      // A series is one project's. Testing the project too would need the table, where the index has all the rest.
      const calls = sql`
        select e.user_id, coalesce(e.user_id, e.session_id, e.trace_id::text) as caller, e.series_id, ${startMs} as start_ms
        from entries e where ${inSeries(sql, { ...selection, retained: kept(window) }, idList(sql, seriesIds))}`;
      // Most callers have one bad call, and beginning a list for each would take longer than reading them.
      return await sql<CallerCalls[]>`
        select user_id as "user", json_agg(series_id::text) as "seriesIds", json_agg(start_ms) as "startsMs"
        from (select *, count(*) over (partition by hashtext(caller)) as calls from (${calls} offset 0) bad) counted
        where calls >= ${leastCalls}
        group by user_id, caller having count(*) >= ${leastCalls}`;
    },

    async rate(narrowed): Promise<Proportion> {
      const tallies = await tallyEntries(scope, populationOf(narrowed), { by: ENDING_COLUMNS, unit, bare: true });
      return proportionOf(tallies.filter(seriesMatcher(narrowed, ENDING_KEYS)), tallies);
    },

    async causes(narrowed): Promise<CauseCount[]> {
      const tallies = await tallyEntries(scope, narrowed, { by: ["cause", "provider"], unit, bare: true });
      return tallies.map(({ cause, provider, count, weighted }) => ({
        cause: cause ?? "unknown",
        provider,
        count,
        weighted,
      }));
    },
  };
}
