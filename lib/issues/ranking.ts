import type { TraceFilter } from "@/lib/model/filter";
import { termsOf } from "@/lib/model/filter-terms";
import { countsRuns, groupKey, PLACE_KEYS, withoutGroup } from "./group";
import type { IssueCounts, IssueGroup, IssueSort, IssueState } from "./types";

export const NO_COUNTS: IssueCounts = {
  calls: 0,
  steps: 0,
  final: 0,
  repaired: 0,
  runs: 0,
  reached: 0,
  spent: [],
  rated: [],
  weights: { spans: 0, runs: 0, reached: 0 },
};

/** As much of an issue as it takes to choose a page among thousands. */
export interface ListedIssue extends IssueGroup {
  id: string;
  state: IssueState;
  reopened: boolean;
  firstSeen: number;
  lastSeen: number;
}

/**
 * The issues that match a filter, in order. Cause and place are the issue's own, so they match whatever the time.
 * Any other term needs a matching span in the range, and `ending` a matching run.
 */
export function rankIssues(
  issues: readonly ListedIssue[],
  counts: Map<string, IssueCounts>,
  filter: TraceFilter,
  { sort = "reached", inRange = false }: { sort?: IssueSort; inRange?: boolean },
): ListedIssue[] {
  const needsMatch = inRange || termsOf(withoutGroup(filter)).length > 0;
  const keys = (["cause", ...PLACE_KEYS] as const).filter((key) => filter[key].length > 0);
  const bySize = sort === "reached" || sort === "count";
  return issues
    .filter((issue) => keys.every((key) => (filter[key] as string[]).includes(issue[key])))
    .map((issue) => {
      const { spans, runs, reached } = (counts.get(groupKey(issue)) ?? NO_COUNTS).weights;
      const count = filter.ending.length > 0 || countsRuns({ cause: issue.cause, runs }) ? runs : spans;
      // Someone took it for handled, so it must not hide behind the noisier ones.
      const first = Number(bySize && issue.reopened && count > 0);
      return { issue, first, reached, count, last_seen: issue.lastSeen, first_seen: issue.firstSeen };
    })
    .filter(({ count }) => count > 0 || !needsMatch)
    .sort(
      (a, b) =>
        b.first - a.first ||
        b[sort] - a[sort] ||
        (bySize ? b.count - a.count : 0) ||
        b.last_seen - a.last_seen ||
        (a.issue.id < b.issue.id ? -1 : 1),
    )
    .map(({ issue }) => issue);
}
