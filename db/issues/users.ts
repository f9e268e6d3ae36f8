import { isOneOf } from "@/lib/base/values";
import {
  type GroupedSeries,
  groupKey,
  issueFilter,
  issueGroupsOf,
  issueReachedFilter,
  PLACE_KEYS,
} from "@/lib/issues/group";
import type { Affected, AffectedKey, Issue, IssueCounts, UserCount } from "@/lib/issues/types";
import type { Series } from "@/lib/model/entries";
import type { TraceFilter } from "@/lib/model/filter";
import { reachingEndings } from "@/lib/model/reached";
import type { QueryScope } from "../core/scope";
import { recallReachedUsers } from "../counts/reached-users";
import { select } from "../counts/selection";
import { countUsersOfGroups, inSeries } from "../counts/users";

type RunSeries = GroupedSeries & Pick<Series, "ending"> & { id: number };

/** Which of the issues a run of a series counts under, by their places in the list. */
function issuesReachedBy(filter: TraceFilter, issues: Issue[]): (series: Omit<RunSeries, "id">) => number[] {
  const byKey = new Map(
    issues.map((issue, at) => [groupKey(issue), { at, endings: reachingEndings({ ...filter, cause: [issue.cause] }) }]),
  );
  return (series) =>
    issueGroupsOf(series).flatMap((group) => {
      const issue = byKey.get(groupKey(group));
      return issue && isOneOf(issue.endings, series.ending) ? issue.at : [];
    });
}

async function readUsers(
  scope: QueryScope,
  filter: TraceFilter,
  issues: (Issue & IssueCounts)[],
  mostRuns?: number,
): Promise<UserCount[]> {
  const badRuns: TraceFilter = { ...issueFilter(issues, filter), ending: ["bad"] };
  const reachedBy = issuesReachedBy(filter, issues);
  const recalled = await recallReachedUsers(scope, badRuns, ["cause", "outcomes", "ending", ...PLACE_KEYS], reachedBy);
  if (recalled) return issues.map((_, at) => ({ users: recalled.get(at)?.users ?? 0, atLeast: false }));
  const selection = await select(scope, badRuns);
  const series = await scope.db.reader<RunSeries[]>`
    select id::float8, cause, outcomes, service, environment, operation, ending from series s where ${selection.seriesCondition}`;
  const groups = issues.map(({ reached }) => ({ ids: [] as number[], size: reached }));
  for (const row of series) for (const at of reachedBy(row)) groups[at]?.ids.push(row.id);
  return await countUsersOfGroups(scope, selection, groups, mostRuns);
}

/** The distinct users that each issue reached under a filter, by the issue's id. */
export async function countUsers(
  scope: QueryScope,
  filter: TraceFilter,
  issues: (Issue & IssueCounts)[],
  mostRuns?: number,
): Promise<Map<string, UserCount>> {
  const seen = issues.filter(({ reached }) => reached > 0);
  if (seen.length === 0) return new Map();
  const counts = await readUsers(scope, filter, seen, mostRuns);
  // The runs were counted first, and those that have come since bring users of their own.
  return new Map(
    seen.map(({ id, reached }, at) => {
      const { users, atLeast } = counts[at] as UserCount;
      return [id, { users: Math.min(users, reached), atLeast }];
    }),
  );
}

/** The users or sessions that an issue reached, worst hit first, and how many there are. Without `limit`, all of them. */
export async function listAffected(
  scope: QueryScope,
  filter: TraceFilter,
  issue: Issue,
  by: AffectedKey,
  limit?: number,
): Promise<{ affected: Affected[]; total: number }> {
  const sql = scope.db.reader;
  const reached = issueReachedFilter(issue, filter);
  if (!reached) return { affected: [], total: 0 };
  const selection = await select(scope, reached);
  const id = sql(`${by}_id`);
  const rows = await sql<(Affected & { total: number })[]>`
    select ${id} as id, count(*)::int as runs, sum(cost_nanos)::float8 / 1e9 as cost,
      coalesce(sum(coalesce(input_tokens, 0)::bigint + coalesce(output_tokens, 0)) filter (where cost_nanos is null), 0)::float8 as "unpricedTokens",
      min(start_time) as "firstSeen", max(start_time) as "lastSeen", count(*) over ()::int as total
    from entries e
    where ${inSeries(sql, selection, sql`array(select s.id from series s where ${selection.seriesCondition})`)} and ${id} is not null
    group by 1 order by runs desc, "lastSeen" desc, 1 limit ${limit ?? null}`;
  return { affected: rows.map(({ total: _, ...one }) => one), total: rows[0]?.total ?? 0 };
}
