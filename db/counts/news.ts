import { ENDING_KEYS } from "@/lib/model/dimensions";
import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import { BAD_ENDINGS } from "@/lib/outcome/endings";
import type { QueryScope } from "../core/scope";
import { oncePerScope } from "./once-per-scope";
import type { Fragment } from "./selection";

// On `traces t`. The second must read as the index `traces_by_news` does.
const ARRIVED = "coalesce(t.arrived_at, t.start_time)";
const LATEST_NEWS = `greatest(${ARRIVED}, t.flagged_at, t.finished_at)`;

export interface News {
  /** No new trace began earlier, and neither does the range. */
  from: Date;
  /** On `entries e`. */
  entry: Fragment;
}

/** When a trace last did what a reader of this list would want to hear of. A listed run that ends well is no news. */
function newsTime({ db: { reader: sql } }: QueryScope, filter: TraceFilter): Fragment {
  const finished = filtersRuns(filter)
    ? sql`t.finished_at`
    : sql`case when t.ending = any(${[...BAD_ENDINGS]}::text[]) then t.finished_at end`;
  const asksForOutcomes = ENDING_KEYS.some((key) => key !== "ending" && filter[key].length > 0);
  return sql`greatest(${sql.unsafe(ARRIVED)}, ${finished}, ${asksForOutcomes ? sql`t.flagged_at` : sql`null`})`;
}

const once = oncePerScope<{ start: Date | null }[]>();

/** The traces that are new since a moment, and had not ended by `from`. So an import of old traces is no news. */
export async function findNews(scope: QueryScope, filter: TraceFilter, since: Date, from: Date): Promise<News> {
  const sql = scope.db.reader;
  const recent = sql`
    from traces t where t.project_id = ${scope.project.id} and ${sql.unsafe(LATEST_NEWS)} > ${since}
      and (t.span_count > 0 and t.start_time + t.duration_ms * interval '1 millisecond' >= ${from}) is true`;
  // The offset keeps the planner from walking all traces in order of start.
  const [earliest] = await once(
    scope,
    `${+since} ${+from}`,
    () => sql`select min(start_time) as start from (select start_time ${recent} offset 0) recent`,
  );
  return {
    from: new Date(Math.min(+from, +(earliest?.start ?? from))),
    entry: sql`e.trace_id = any(array(select t.trace_id ${recent} and ${newsTime(scope, filter)} > ${since}))`,
  };
}
