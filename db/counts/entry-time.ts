import { groupBy } from "@/lib/base/group-by";
import { DAY_MS, floorTo, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import type { Fragment, Selection } from "./selection";

// Entries are partitioned, indexed and counted by their start. To go by the end, a short one is looked for in the
// minute before, and a long one in `entries_long_by_end`. All conditions here are on `entries e`.

const SHORT_MS = MINUTE_MS;
const END = "(e.start_time + e.duration_ms * interval '1 millisecond')";
// These two must read as the index does. It cannot hold END, which Postgres takes to depend on the time zone.
const IS_LONG = `e.duration_ms > ${SHORT_MS}`;
const INDEXED_END = `(((e.start_time at time zone 'UTC') + e.duration_ms * interval '1 millisecond') at time zone 'UTC')`;
/** With more edges than this, or closer ones, one pass is cheaper than a look before each. */
const MOST_EDGES = 400;
const CLOSEST_EDGES_MS = 5 * MINUTE_MS;

type Timing = Pick<Selection, "at" | "retained" | "earliestStart">;

/** The moment that places an entry in a window or a bucket. */
export function entryTime(sql: Sql, { at }: Pick<Selection, "at">): Fragment {
  return sql`${sql.unsafe(at === "end" ? END : "e.start_time")}`;
}

function longEnding(sql: Sql, { from, to }: TimeWindow): Fragment {
  return sql`${sql.unsafe(IS_LONG)} and ${sql.unsafe(INDEXED_END)} >= ${from} and ${sql.unsafe(INDEXED_END)} < ${to}`;
}

/** The entry belongs to the selection's window, or to a part of it. */
export function inWindow(sql: Sql, timing: Timing, window: TimeWindow = timing.retained): Fragment {
  const { from, to } = window;
  if (timing.at === "start") return sql`e.start_time >= ${from} and e.start_time < ${to}`;
  const shortFrom = new Date(+from - SHORT_MS);
  const mayEndInside =
    timing.earliestStart >= shortFrom
      ? sql`true`
      : sql`((e.start_time >= ${shortFrom} and e.start_time < ${to}) or (${longEnding(sql, window)}))`;
  // Written as a range of END, this looks to the planner as if it left one row in 200.
  return sql`e.start_time >= ${timing.earliestStart} and e.start_time < ${to} and ${mayEndInside}
    and (e.start_time >= ${from} or ${sql.unsafe(END)} >= ${from}) and ${sql.unsafe(END)} < ${to}`;
}

/** No entry that ends in the window began earlier. */
export async function earliestStartOf({ db, project }: QueryScope, window: TimeWindow, keptFrom: Date): Promise<Date> {
  const sql = db.reader;
  const shortFrom = new Date(Math.max(+window.from - SHORT_MS, +keptFrom));
  const [{ first }] = await sql<[{ first: Date | null }]>`
    select min(start_time) as first from (
      select e.start_time from entries e
      where e.project_id = ${project.id} and ${longEnding(sql, window)}
        and e.start_time >= ${keptFrom} and e.start_time < ${shortFrom}
      offset 0
    ) e`;
  return first ?? shortFrom;
}

/** Whether a look before each edge of a bucket is cheaper than one pass over the window. */
export function hasFewEdges({ from, to }: TimeWindow, bucketMs?: number): boolean {
  return !bucketMs || (bucketMs >= CLOSEST_EDGES_MS && (+to - +from) / bucketMs <= MOST_EDGES);
}

/** Where a short entry must have begun to run over an end of the window or of a bucket in it. No two overlap. */
function beforeEdges(window: TimeWindow, bucketMs?: number): TimeWindow[] {
  const { from, to } = window;
  if (!hasFewEdges(window, bucketMs)) return [{ from: new Date(+from - SHORT_MS), to }];
  const edges = [+from];
  if (bucketMs) for (let edge = +floorTo(from, bucketMs) + bucketMs; edge < +to; edge += bucketMs) edges.push(edge);
  return [...edges, +to].map((edge, index) => ({
    from: new Date(Math.max(edge - SHORT_MS, edges[index - 1] ?? Number.NEGATIVE_INFINITY)),
    to: new Date(edge),
  }));
}

/** The rows of `entries` that began on one side of an end of the window, or of a bucket in it, and ended on the other. */
export function entriesCrossing({ db, project }: QueryScope, timing: Timing, bucketMs?: number): Fragment {
  const sql = db.reader;
  const { from, to } = timing.retained;
  const [start, end] = [sql`e.start_time`, entryTime(sql, { at: "end" })];
  const bucketOf = (time: Fragment): Fragment =>
    bucketMs ? sql`date_bin(${bucketMs}::float8 * interval '1 millisecond', ${time}, 'epoch')` : sql`0`;
  const crosses = sql`e.project_id = ${project.id} and ${start} >= ${timing.earliestStart} and ${start} < ${to} and ${end} >= ${from}
    and (${start} < ${from} or ${end} >= ${to} or ${bucketOf(start)} <> ${bucketOf(end)})`;
  const long = sql`
    select e.* from entries e where ${crosses} and ${sql.unsafe(IS_LONG)} and ${sql.unsafe(INDEXED_END)} >= ${from}`;
  // Joined to the slices, the planner may read the whole window. By the day, each partition is asked only for its own.
  const days = groupBy(beforeEdges(timing.retained, bucketMs), (slice) => +floorTo(slice.from, DAY_MS));
  const short = [...days.values()].map((slices) => {
    const inSlice = slices
      .map((slice) => sql`(${start} >= ${slice.from} and ${start} < ${slice.to})`)
      .reduce((all, next) => sql`${all} or ${next}`);
    return sql`union all select e.* from entries e where (${inSlice}) and (${crosses} and not ${sql.unsafe(IS_LONG)}) is true
      and e.project_id = ${project.id}`;
  });
  // Citus cannot join a union of sharded rows to anything. The offset makes it gather them first.
  return sql`(${short.reduce((all, next) => sql`${all} ${next}`, long)} offset 0)`;
}
