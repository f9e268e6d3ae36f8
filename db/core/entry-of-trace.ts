import type postgres from "postgres";
import type { Sql } from "./connect";

/**
 * The condition that an entry is of the same trace as another row, both by their aliases. The times that go with it only
 * choose partitions, but the planner takes any range with unknown ends to be narrow, and for a long run would read the
 * index of all entries of that time. So the id is given as a range too.
 */
export function isOfSameTrace(sql: Sql, entry: string, other: string): postgres.Fragment {
  const [id, wanted] = [sql`${sql(entry)}.trace_id`, sql`${sql(other)}.trace_id`];
  return sql`${id} = ${wanted} and ${id} between ${wanted} and ${wanted}
    and (${sql(entry)}.project_id = ${sql(other)}.project_id) is true`;
}

/** For the entry `e` and the trace `t`. */
export function isEntryOfTrace(sql: Sql): postgres.Fragment {
  return sql`${isOfSameTrace(sql, "e", "t")} and e.start_time between t.start_time and t.last_entry_time`;
}
