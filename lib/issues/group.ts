import { DAY_MS } from "@/lib/base/time";
import type { Series } from "@/lib/model/entries";
import { filterWith, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { outcomeBits } from "@/lib/outcome/bits";
import { CAUSE_KEYS, CAUSE_MARKS, type CauseKey } from "@/lib/outcome/names";
import type { Issue, IssueGroup, IssueRow } from "./types";

export const PLACE_KEYS = ["service", "environment", "operation"] as const;
export type PlaceKey = (typeof PLACE_KEYS)[number];

/** A user pressing Stop is nothing to fix. */
export const ISSUE_CAUSES: CauseKey[] = CAUSE_KEYS.filter((cause) => cause !== "cancelled");

export type GroupedSeries = Pick<Series, "cause" | "outcomes" | PlaceKey>;

/** A span counts under its own cause and under each of its marks that is one. */
export function causesOf({ cause, outcomes }: Pick<Series, "cause" | "outcomes">): CauseKey[] {
  const marks = CAUSE_MARKS.filter((mark) => mark !== cause && outcomes & outcomeBits([mark]));
  return cause && cause !== "cancelled" ? [cause, ...marks] : marks;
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
  const distinct = <Key extends keyof IssueGroup>(key: Key): IssueGroup[Key][] => [
    ...new Set([groups].flat().map((group) => group[key])),
  ];
  return filterWith({
    ...within,
    cause: distinct("cause"),
    service: distinct("service"),
    environment: distinct("environment"),
    operation: distinct("operation"),
  });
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

/** Rates count calls only, so an issue of failed tools has none, rather than one of 0. */
export function issueRate({ calls, totalCalls, hasSteps }: IssueRow): number | null {
  return totalCalls === 0 || (hasSteps && calls === 0) ? null : calls / totalCalls;
}
