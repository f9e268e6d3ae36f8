import { DAY_MS } from "@/lib/base/time";
import { isOneOf } from "@/lib/base/values";
import type { Series } from "@/lib/model/entries";
import { filterWith, MAX_VALUES, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { reachedUser } from "@/lib/model/reached";
import { outcomeBits } from "@/lib/outcome/bits";
import { CAUSE_KEYS, CAUSE_MARKS, type CauseKey, ERROR_KINDS } from "@/lib/outcome/names";
import { shareOf } from "@/lib/stats/proportion";
import type { Doubt, Issue, IssueGroup, IssueRow } from "./types";

export const PLACE_KEYS = ["service", "environment", "operation"] as const;
export type PlaceKey = (typeof PLACE_KEYS)[number];

/** A user pressing Stop is nothing to fix. */
export const ISSUE_CAUSES: CauseKey[] = CAUSE_KEYS.filter((cause) => cause !== "cancelled");

/** The spans under a filter that belong in some issue. */
export function troubleIn(filter: TraceFilter): TraceFilter {
  return { ...filter, cause: filter.cause.length > 0 ? filter.cause : ISSUE_CAUSES, ending: [] };
}

export type GroupedSeries = Pick<Series, "cause" | "outcomes" | PlaceKey>;

/** A span counts under its own cause and under each of its marks that is one. */
export function causesOf({ cause, outcomes }: Pick<Series, "cause" | "outcomes">): CauseKey[] {
  const marks = CAUSE_MARKS.filter((mark) => mark !== cause && outcomes & outcomeBits([mark]));
  return cause && cause !== "cancelled" ? [cause, ...marks] : marks;
}

const ENDING_UNSEEN = outcomeBits(["not_reported", "likely_truncated", "cancelled"]);

/** What keeps a span without the issue's cause from showing that all is well. An error shows with no finish reason too. */
export function doubtOf(issue: IssueGroup, series: Pick<Series, "cause" | "outcomes">): Doubt | undefined {
  if (causesOf(series).includes(issue.cause)) return undefined;
  if (series.cause && series.cause !== "cancelled") return "other_trouble";
  return series.outcomes & ENDING_UNSEEN && !isOneOf(ERROR_KINDS, issue.cause) ? "unreported" : undefined;
}

export function issuePlaceOf({ service, environment, operation }: Pick<Series, PlaceKey>): Pick<IssueGroup, PlaceKey> {
  return { service: service ?? NO_VALUE, environment: environment ?? NO_VALUE, operation: operation ?? NO_VALUE };
}

export function issueGroupsOf(series: GroupedSeries): IssueGroup[] {
  return causesOf(series).map((cause) => ({ cause, ...issuePlaceOf(series) }));
}

export function placeKey({ service, environment, operation }: Pick<IssueGroup, PlaceKey>): string {
  return `${service}\0${environment}\0${operation}`;
}

export function groupKey(group: IssueGroup): string {
  return `${group.cause}\0${placeKey(group)}`;
}

/** The spans of these issues that pass `within`. It is exact for one issue; for several it also finds their mixtures. */
export function issueFilter(groups: IssueGroup | IssueGroup[], within: Partial<TraceFilter> = {}): TraceFilter {
  const distinct = <Key extends "cause" | PlaceKey>(key: Key): IssueGroup[Key][] => [
    ...new Set([groups].flat().map((group) => group[key])),
  ];
  return filterWith({
    ...within,
    ending: [],
    cause: distinct("cause"),
    service: distinct("service"),
    environment: distinct("environment"),
    operation: [...new Set([groups].flat().flatMap(({ countedAs, operation }) => countedAs ?? operation))],
  });
}

/** An issue that was handled before a rename is held to rates of the calls that it had then, so it is judged by those. */
export function asJudged(issue: Issue): Issue {
  const { triage, renamedAt, operation, formerOperations } = issue;
  if (triage.state === "open" || !renamedAt || triage.since >= +renamedAt) return issue;
  return { ...issue, countedAs: [operation, ...formerOperations].slice(0, MAX_VALUES) };
}

/** The finished runs that have an issue. */
export function issueRunsFilter(issue: IssueGroup, within: TraceFilter): TraceFilter {
  return { ...issueFilter(issue, within), ending: within.ending.length > 0 ? within.ending : ["any"] };
}

/** The runs that ended badly over an issue. */
export function issueReachedFilter(issue: IssueGroup, within: TraceFilter): TraceFilter | null {
  const runs = issueRunsFilter(issue, within);
  const reached = reachedUser(runs);
  return reached && { ...runs, ...reached };
}

/** What is left of a filter once an issue has fixed its cause and place. */
export function withoutGroup(filter: TraceFilter): TraceFilter {
  return { ...filter, cause: [], service: [], environment: [], operation: [] };
}

export function issueHref(project: string, id: string, filter: TraceFilter): string {
  return href(`/issues/${id}`, project, withoutGroup(filter));
}

export function isNew({ firstSeen, triage }: Issue, now: Date): boolean {
  return triage.state === "open" && !triage.rise && +now - +firstSeen < DAY_MS;
}

/** These befall a run, and a stuck run adds good calls, so a share of calls would hide them. */
const RUN_CAUSES: readonly CauseKey[] = ["step_limit", "tool_loop", "invalid_output"];

export function isRatedByRuns(cause: CauseKey): boolean {
  return RUN_CAUSES.includes(cause);
}

/** A run goes by the operation of its last word, so a sub-agent's issue has none, and is counted in spans. */
export function countsRuns({ cause, runs }: Pick<IssueRow, "cause" | "runs">): boolean {
  return isRatedByRuns(cause) && runs > 0;
}

/** Steps that went well are not counted, so an issue of failed tools has no rate, rather than one of 0. */
export function issueRate({
  cause,
  calls,
  steps,
  runs,
  totalCalls,
  totalRuns,
  hasSteps,
  share,
}: IssueRow): number | null {
  if (isRatedByRuns(cause)) return totalRuns === 0 || (runs === 0 && calls + steps > 0) ? null : shareOf(share);
  return totalCalls === 0 || (hasSteps && calls === 0) ? null : shareOf(share);
}
