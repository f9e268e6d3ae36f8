import { countsByBucket, timelineOf } from "@/lib/charts/timeline";
import {
  groupKey,
  ISSUE_CAUSES,
  issueFilter,
  issueGroupsOf,
  issuePlaceOf,
  PLACE_KEYS,
  placeKey,
} from "@/lib/issues/group";
import { type ListedIssue, NO_COUNTS, rankIssues } from "@/lib/issues/ranking";
import type { Issue, IssueCounts, IssuePage, IssueRow, IssueSort, IssueState } from "@/lib/issues/types";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { resolveTime } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";
import { tallyEntries } from "../counts/tally";
import { findIssues } from "./store";
import { countUsers } from "./users";

const TREND_POINTS = 30;
const GROUP_COLUMNS = ["cause", "outcomes", ...PLACE_KEYS] as const;

async function countByGroup(scope: QueryScope, filter: TraceFilter): Promise<Map<string, IssueCounts>> {
  const cause = filter.cause.length > 0 ? filter.cause : ISSUE_CAUSES;
  const tallies = await tallyEntries(
    scope,
    { ...filter, cause },
    {
      by: [...GROUP_COLUMNS, "kind", "impact"],
      unit: ["call", "step"],
    },
  );
  const byGroup = new Map<string, IssueCounts>();
  for (const tally of tallies) {
    for (const key of issueGroupsOf(tally).map(groupKey)) {
      const counts = byGroup.get(key) ?? { ...NO_COUNTS };
      counts[tally.kind === "call" ? "calls" : "steps"] += tally.count;
      if (tally.impact) counts[tally.impact] += tally.count;
      byGroup.set(key, counts);
    }
  }
  return byGroup;
}

async function describe(
  scope: QueryScope,
  filter: TraceFilter,
  issues: (Issue & IssueCounts)[],
  withTrends: boolean,
): Promise<IssueRow[]> {
  if (issues.length === 0) return [];
  const narrowed = issueFilter(issues, filter);
  const timeline = timelineOf(resolveTime(filter.time, scope.now), TREND_POINTS);
  const [totals, trends, users] = await Promise.all([
    tallyEntries(scope, denominatorOf(narrowed), { by: [...PLACE_KEYS] }),
    withTrends
      ? tallyEntries(scope, narrowed, { by: [...GROUP_COLUMNS], unit: ["call", "step"], bucketMs: timeline.bucketMs })
      : [],
    countUsers(scope, narrowed, issues),
  ]);
  const totalCalls = new Map<string, number>();
  for (const tally of totals) {
    const key = placeKey(issuePlaceOf(tally));
    totalCalls.set(key, (totalCalls.get(key) ?? 0) + tally.count);
  }
  const talliesOf = new Map(issues.map((issue): [string, { bucket: Date; count: number }[]] => [groupKey(issue), []]));
  for (const tally of trends) for (const group of issueGroupsOf(tally)) talliesOf.get(groupKey(group))?.push(tally);
  return issues.map((issue) => ({
    ...issue,
    ...(users.get(issue.id) ?? { users: 0, atLeast: false }),
    totalCalls: totalCalls.get(placeKey(issuePlaceOf(issue))) ?? 0,
    trend: withTrends ? countsByBucket(timeline, talliesOf.get(groupKey(issue)) ?? []) : [],
  }));
}

export interface IssueListOptions {
  /** Every state unless stated. */
  state?: IssueState;
  /** Leave out the issues that have no span in the filter's time range. */
  inRange?: boolean;
  sort?: IssueSort;
  limit: number;
  offset?: number;
  /** False saves the costliest query, and leaves each `trend` empty. */
  trends?: boolean;
}

/** The counts are read at the same time as a list's would be, and from the same source, so each agrees with its link. */
export async function listIssues(
  scope: QueryScope,
  filter: TraceFilter,
  options: IssueListOptions,
): Promise<IssuePage> {
  const { state, limit, offset = 0, trends = true } = options;
  const [all, counts] = await Promise.all([
    scope.db.reader<ListedIssue[]>`
      select id, cause, service, environment, operation, triage ->> 'state' as state, triage -> 'rise' is not null as reopened,
        date_part('epoch', first_seen) as "firstSeen", date_part('epoch', last_seen) as "lastSeen"
      from issues where project_id = ${scope.project.id} and last_seen is not null`,
    countByGroup(scope, filter),
  ]);
  const matching = rankIssues(all, counts, filter, options);
  const states = { open: 0, resolved: 0, ignored: 0 };
  for (const issue of matching) states[issue.state]++;
  const listed = state ? matching.filter((issue) => issue.state === state) : matching;
  const page = await findIssues(
    scope,
    listed.slice(offset, offset + limit).map(({ id }) => id),
  );
  const counted = page.map((issue) => ({ ...issue, ...(counts.get(groupKey(issue)) ?? NO_COUNTS) }));
  const among = (key: keyof IssuePage["choices"]): string[] => [...new Set(all.map((issue) => issue[key]))];
  const choices = { cause: among("cause"), service: among("service"), environment: among("environment") };
  return { issues: await describe(scope, filter, counted, trends), states, total: listed.length, choices };
}

/** One issue, counted under a filter's time range and its other terms. */
export async function describeIssue(scope: QueryScope, filter: TraceFilter, issue: Issue): Promise<IssueRow> {
  const counts = await countByGroup(scope, issueFilter(issue, filter));
  const [row] = await describe(scope, filter, [{ ...issue, ...(counts.get(groupKey(issue)) ?? NO_COUNTS) }], false);
  return row as IssueRow;
}
