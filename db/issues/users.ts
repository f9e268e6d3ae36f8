import { type GroupedSeries, groupKey, groupsOf } from "@/lib/issues/group";
import type { Issue, IssueCounts, UserCount } from "@/lib/issues/types";
import type { TraceFilter } from "@/lib/traces/filter";
import type { QueryScope } from "../queries/scope";
import { joined, select } from "../queries/selection";

/** Users cannot be added up from counts, so spans are read: at most this many for all the issues together. */
const MAX_SPANS_READ = 50_000;

/** The most spans to read of any one issue. What small issues leave of their share goes to the larger ones. */
function spansPerIssue(sizes: number[]): number {
  let left = MAX_SPANS_READ;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return MAX_SPANS_READ;
}

/** The distinct users of each issue's spans that pass the filter, by the issue's id. */
export async function countUsers(
  scope: QueryScope,
  filter: TraceFilter,
  issues: (Issue & IssueCounts)[],
): Promise<Map<string, UserCount>> {
  const sql = scope.db.reader;
  const seen = issues.filter(({ calls, steps }) => calls + steps > 0);
  if (seen.length === 0) return new Map();
  const { retained, seriesCondition, entryCondition } = await select(scope, filter);
  const series = await sql<(GroupedSeries & { id: string })[]>`
    select id::text, cause, outcomes, service, environment, operation from series s where ${seriesCondition}`;
  const seriesOf = new Map(seen.map((issue): [string, string[]] => [groupKey(issue), []]));
  for (const row of series) for (const group of groupsOf(row)) seriesOf.get(groupKey(group))?.push(row.id);

  const limit = spansPerIssue(seen.map(({ calls, steps }) => calls + steps));
  const counts = seen.map(
    (issue) => sql`
      select ${issue.id}::text as id, count(distinct user_id collate "C")::int as users from (
        select user_id from entries e
        where series_id = any(${`{${seriesOf.get(groupKey(issue))}}`}::text::bigint[])
          and start_time >= ${retained.from} and start_time < ${retained.to} and ${entryCondition ?? sql`true`}
        limit ${limit}) e`,
  );
  const rows = await sql<{ id: string; users: number }[]>`${joined(sql, counts, "union all")}`;
  const users = new Map(rows.map((row) => [row.id, row.users]));
  return new Map(
    seen.map(({ id, calls, steps }) => [id, { users: users.get(id) ?? 0, atLeast: calls + steps > limit }]),
  );
}
