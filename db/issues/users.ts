import { type GroupedSeries, groupKey, issueGroupsOf } from "@/lib/issues/group";
import type { Issue, IssueCounts, UserCount } from "@/lib/issues/types";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { select } from "../counts/selection";
import { countUsersOfGroups } from "../counts/users";

/** The distinct users of each issue's spans that pass the filter, by the issue's id. */
export async function countUsers(
  scope: QueryScope,
  filter: TraceFilter,
  issues: (Issue & IssueCounts)[],
  mostSpans?: number,
): Promise<Map<string, UserCount>> {
  const seen = issues.filter(({ calls, steps }) => calls + steps > 0);
  if (seen.length === 0) return new Map();
  const selection = await select(scope, filter);
  const series = await scope.db.reader<(GroupedSeries & { id: number })[]>`
    select id::float8, cause, outcomes, service, environment, operation from series s where ${selection.seriesCondition}`;
  const seriesOf = new Map(seen.map((issue): [string, number[]] => [groupKey(issue), []]));
  for (const row of series) for (const group of issueGroupsOf(row)) seriesOf.get(groupKey(group))?.push(row.id);

  const groups = seen.map((issue) => ({ ids: seriesOf.get(groupKey(issue)) ?? [], size: issue.calls + issue.steps }));
  const counts = await countUsersOfGroups(scope, selection, groups, mostSpans);
  return new Map(counts.map((count, at) => [(seen[at] as Issue).id, count]));
}
