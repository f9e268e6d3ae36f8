import { type GroupedSeries, groupKey, issueGroupsOf } from "@/lib/issues/group";
import type { Issue, IssueCounts, UserCount } from "@/lib/issues/types";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { inWindow } from "../counts/entry-time";
import { type Fragment, joined, select } from "../counts/selection";
import { idList } from "../counts/series";

/** Users cannot be added up from counts, so spans are read: at most this many for all the issues together. */
const MAX_SPANS_READ = 30_000;

/** The most spans to read of any one issue. What small issues leave of their share goes to the larger ones. */
function spansPerIssue(sizes: number[], mostSpans: number): number {
  let left = mostSpans;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return share;
    left -= size;
  }
  return mostSpans;
}

/** The distinct users of each issue's spans that pass the filter, by the issue's id. */
export async function countUsers(
  scope: QueryScope,
  filter: TraceFilter,
  issues: (Issue & IssueCounts)[],
  mostSpans = MAX_SPANS_READ,
): Promise<Map<string, UserCount>> {
  const sql = scope.db.reader;
  const seen = issues.filter(({ calls, steps }) => calls + steps > 0);
  if (seen.length === 0) return new Map();
  const selection = await select(scope, filter);
  const { seriesCondition, entryCondition } = selection;
  const series = await sql<(GroupedSeries & { id: string })[]>`
    select id::text, cause, outcomes, service, environment, operation from series s where ${seriesCondition}`;
  const seriesOf = new Map(seen.map((issue): [string, string[]] => [groupKey(issue), []]));
  for (const row of series) for (const group of issueGroupsOf(row)) seriesOf.get(groupKey(group))?.push(row.id);

  const limit = spansPerIssue(
    seen.map(({ calls, steps }) => calls + steps),
    mostSpans,
  );
  const spansOf = (some: Issue[]): Fragment => {
    const pairs = some.flatMap((issue) => (seriesOf.get(groupKey(issue)) ?? []).map((id) => [id, issue.id] as const));
    const ids = pairs.map(([id]) => id);
    return sql`
      select owner.id, user_id from entries e
      join (select unnest(${`{${ids}}`}::text::bigint[]) as series_id, unnest(${pairs.map(([, issueId]) => issueId)}::text[]) as id) owner
        on owner.series_id = e.series_id
      where e.series_id = any(${idList(sql, ids)}) and ${inWindow(sql, selection)}
        and ${entryCondition ?? sql`true`}`;
  };
  const isLarge = ({ calls, steps }: IssueCounts): boolean => calls + steps > limit;
  const sources = [
    spansOf(seen.filter((issue) => !isLarge(issue))),
    ...seen.filter(isLarge).map((issue) => sql`(${spansOf([issue])} limit ${limit})`),
  ];
  const rows = await sql<{ id: string; users: number }[]>`
    select id, count(user_id)::int as users
    from (select distinct id, user_id from (${joined(sql, sources, "union all")}) spans) users group by id`;
  const users = new Map(rows.map((row) => [row.id, row.users]));
  return new Map(seen.map((issue) => [issue.id, { users: users.get(issue.id) ?? 0, atLeast: isLarge(issue) }]));
}
