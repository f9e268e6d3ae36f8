import { fromKeys } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { countsByBucket, timelineOf } from "@/lib/charts/timeline";
import {
  groupKey,
  isRatedByRuns,
  issueFilter,
  issueGroupsOf,
  issuePlaceOf,
  PLACE_KEYS,
  placeKey,
  troubleIn,
} from "@/lib/issues/group";
import { type ListedIssue, NO_COUNTS, rankIssues } from "@/lib/issues/ranking";
import { type SearchedIssue, searchIssues } from "@/lib/issues/search";
import type { Issue, IssueCounts, IssueGroup, IssuePage, IssueRow, IssueSort, IssueState } from "@/lib/issues/types";
import type { EntryKind } from "@/lib/model/entries";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { reachingEndings } from "@/lib/model/reached";
import { plainName } from "@/lib/model/renames";
import { resolveTime } from "@/lib/model/time-range";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { spendOf } from "@/lib/prices/cost";
import { proportionOf } from "@/lib/stats/proportion";
import { type Counted, weightOf } from "@/lib/stats/weights";
import type { QueryScope } from "../core/scope";
import { listRenames } from "../counts/renames";
import { tallyEntries } from "../counts/tally";
import { findIssues } from "./store";
import { countUsers } from "./users";

const TREND_POINTS = 30;
const GROUP_COLUMNS = ["cause", "outcomes", ...PLACE_KEYS] as const;

/** By `groupKey`. */
export async function countByGroup(scope: QueryScope, filter: TraceFilter): Promise<Map<string, IssueCounts>> {
  const trouble = troubleIn(filter);
  const [spans, runs] = await Promise.all([
    tallyEntries(scope, trouble, {
      by: [...GROUP_COLUMNS, "kind", "impact"],
      unit: ["call", "step"],
      plainNames: true,
    }),
    tallyEntries(
      scope,
      { ...trouble, ending: filter.ending },
      { by: [...GROUP_COLUMNS, "ending"], unit: "run", plainNames: true },
    ),
  ]);
  const byGroup = new Map<string, IssueCounts>();
  function countsOf(group: IssueGroup): IssueCounts {
    const key = groupKey(group);
    const counts = byGroup.get(key) ?? { ...NO_COUNTS, spent: [], rated: [], weights: { ...NO_COUNTS.weights } };
    byGroup.set(key, counts);
    return counts;
  }
  for (const tally of spans) {
    for (const group of issueGroupsOf(tally)) {
      const counts = countsOf(group);
      if (tally.kind === "call" && !isRatedByRuns(group.cause)) counts.rated.push(tally);
      counts[tally.kind === "call" ? "calls" : "steps"] += tally.count;
      counts.weights.spans += weightOf(tally);
      if (tally.impact) counts[tally.impact] += tally.count;
    }
  }
  const reaching = fromKeys(CAUSE_KEYS, (one) => reachingEndings({ ...filter, cause: [one] }));
  for (const tally of runs) {
    for (const group of issueGroupsOf(tally)) {
      const counts = countsOf(group);
      counts.runs += tally.count;
      counts.weights.runs += weightOf(tally);
      if (isRatedByRuns(group.cause)) counts.rated.push(tally);
      if (!isOneOf(reaching[group.cause], tally.ending)) continue;
      counts.reached += tally.count;
      counts.weights.reached += weightOf(tally);
      counts.spent.push(tally);
    }
  }
  return byGroup;
}

/** Whether a run that goes on has trouble which has no issue yet, as its operation is provisional. */
export async function hasWaitingTrouble(scope: QueryScope, filter: TraceFilter): Promise<boolean> {
  const spans = await tallyEntries(scope, troubleIn(filter), { by: ["provisional"], unit: ["call", "step"] });
  return spans.some(({ provisional }) => provisional);
}

async function countByPlace(scope: QueryScope, filter: TraceFilter, unit: EntryKind): Promise<Map<string, Counted>> {
  const tallies = await tallyEntries(scope, denominatorOf(filter), { by: [...PLACE_KEYS], unit, plainNames: true });
  return new Map(tallies.map((tally) => [placeKey(issuePlaceOf(tally)), tally]));
}

async function describe(
  scope: QueryScope,
  filter: TraceFilter,
  issues: (Issue & IssueCounts)[],
  { trends: withTrends = true, users: withUsers = true }: Pick<IssueListOptions, "trends" | "users">,
): Promise<IssueRow[]> {
  if (issues.length === 0) return [];
  const narrowed = issueFilter(issues, filter);
  const timeline = timelineOf(resolveTime(filter.time, scope.now), TREND_POINTS);
  const [totalCalls, totalRuns, trends, users] = await Promise.all([
    countByPlace(scope, narrowed, "call"),
    countByPlace(scope, narrowed, "run"),
    withTrends
      ? tallyEntries(scope, narrowed, {
          by: [...GROUP_COLUMNS],
          unit: ["call", "step"],
          bucketMs: timeline.bucketMs,
          plainNames: true,
        })
      : [],
    withUsers ? countUsers(scope, filter, issues) : null,
  ]);
  const talliesOf = new Map(issues.map((issue): [string, { bucket: Date; count: number }[]] => [groupKey(issue), []]));
  for (const tally of trends) for (const group of issueGroupsOf(tally)) talliesOf.get(groupKey(group))?.push(tally);
  return issues.map((issue) => ({
    ...issue,
    ...(users?.get(issue.id) ?? { users: 0, atLeast: false }),
    totalCalls: totalCalls.get(placeKey(issue))?.count ?? 0,
    totalRuns: totalRuns.get(placeKey(issue))?.count ?? 0,
    share: proportionOf(issue.rated, [
      (isRatedByRuns(issue.cause) ? totalRuns : totalCalls).get(placeKey(issue)) ?? { count: 0 },
    ]),
    spend: spendOf(issue.spent),
    trend: withTrends ? countsByBucket(timeline, talliesOf.get(groupKey(issue)) ?? []) : [],
  }));
}

export interface IssueListOptions {
  /** Every state unless stated. */
  state?: IssueState;
  /** Leave out the issues that have no span in the filter's time range. */
  inRange?: boolean;
  /** Words of the issue itself, where the filter's `q` searches its traces. */
  search?: string;
  sort?: IssueSort;
  limit: number;
  offset?: number;
  /** False saves the costliest query, and leaves each `trend` empty. */
  trends?: boolean;
  /** False, for a page that does not show them, leaves each `users` at 0. */
  users?: boolean;
  /** Puts the listed issues in another order, before the page is cut from them. */
  reorder?(ranked: ListedIssue[]): Promise<ListedIssue[]>;
}

/** The operations of the issues that a filter's values find. An issue is listed whole, also under a name that it was renamed from. */
export async function issueOperations(scope: QueryScope, values: string[]): Promise<string[]> {
  const heirs = (await listRenames(scope, values)).filter(({ former }) => values.includes(former));
  return [...values.flatMap((value) => [value, plainName(value)]), ...heirs.map(({ current }) => current)];
}

/** The counts are read at the same time as a list's would be, and from the same source, so each agrees with its link. */
export async function listIssues(
  scope: QueryScope,
  filter: TraceFilter,
  options: IssueListOptions,
): Promise<IssuePage> {
  const { state, search = "", limit, offset = 0 } = options;
  const sql = scope.db.reader;
  const operation = await issueOperations(scope, filter.operation);
  const [all, counts] = await Promise.all([
    sql<(ListedIssue & SearchedIssue)[]>`
      select id, cause, service, environment, operation, triage ->> 'state' as state, triage -> 'rise' is not null as reopened,
        date_part('epoch', first_seen) as "firstSeen", date_part('epoch', last_seen) as "lastSeen"
        ${search ? sql`, owner, ticket_url as "ticketUrl", note` : sql``}
      from issues where project_id = ${scope.project.id} and last_seen is not null`,
    countByGroup(scope, { ...filter, operation }),
  ]);
  const matching = rankIssues(searchIssues(all, search), counts, { ...filter, operation }, options);
  const states = { open: 0, resolved: 0, ignored: 0 };
  for (const issue of matching) states[issue.state]++;
  const ranked = state ? matching.filter((issue) => issue.state === state) : matching;
  const pageOf = (some: ListedIssue[]): string[] => some.slice(offset, offset + limit).map(({ id }) => id);
  async function rowsOf(ids: string[]): Promise<IssueRow[]> {
    if (ids.length === 0) return [];
    const found = await findIssues(scope, ids);
    const counted = found.map((issue) => ({ ...issue, ...(counts.get(groupKey(issue)) ?? NO_COUNTS) }));
    return await describe(scope, filter, counted, options);
  }
  // Another order takes long to come and seldom brings other issues to the page, so they are described meanwhile.
  const likelyIds = pageOf(ranked);
  const [likely, listed = ranked] = await Promise.all([rowsOf(likelyIds), options.reorder?.(ranked)]);
  const rows = [...likely, ...(await rowsOf(pageOf(listed).filter((id) => !likelyIds.includes(id))))];
  const issues = pageOf(listed).flatMap((id) => rows.find((row) => row.id === id) ?? []);
  const among = (key: keyof IssuePage["choices"]): string[] => [...new Set(all.map((issue) => issue[key]))];
  const choices = { cause: among("cause"), service: among("service"), environment: among("environment") };
  return { issues, states, total: listed.length, choices };
}

/** One issue, counted under a filter's time range and its other terms. */
export async function describeIssue(scope: QueryScope, filter: TraceFilter, issue: Issue): Promise<IssueRow> {
  const counts = await countByGroup(scope, { ...issueFilter(issue, filter), ending: filter.ending });
  const [row] = await describe(scope, filter, [{ ...issue, ...(counts.get(groupKey(issue)) ?? NO_COUNTS) }], {
    trends: false,
  });
  return row as IssueRow;
}
