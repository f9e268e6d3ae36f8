import { isOneOf } from "@/lib/base/values";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import { denominatorOf, filterParams, filterWith, parseFilter, type TraceFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { type FilterTerm, termsOf } from "@/lib/model/filter-terms";
import { refuseUnknownKeys } from "@/lib/model/known-keys";
import { attributeKeyOf, findOwnDimension, isOwnName, withValues } from "@/lib/model/own-dimensions";
import type { Project } from "@/lib/model/project";
import { searchedId } from "@/lib/model/searched-id";
import { type CountUnit, unitOf } from "@/lib/model/units";
import { METRIC_INFO } from "./metrics";
import type { GroupKey, Metric } from "./names";

/** What is measured: a metric over the calls or runs that a filter's query string picks. */
export interface Subject {
  metric: Metric;
  filter: string;
}

/** The filter without its time, as a query string. */
export function scopeQuery(filter: TraceFilter): string {
  return filterParams({ ...filter, time: filterWith().time, at: "start", show: null, newSince: null })
    .toString()
    .replaceAll("%2C", ",");
}

/** Takes a query string, or a list's whole address. */
export function normalizeScope(text: string): string {
  const query = new URLSearchParams(text.trim().replace(/^(https?:\/\/|\/)[^?]*/, ""));
  refuseUnknownKeys(query, { filters: true });
  // A rule has its own window.
  for (const key of ["range", "from", "to", "at"]) query.delete(key);
  const filter = parseFilter(query);
  if (searchedId(filter)) throw new FilterError("q", "One trace or span cannot be watched. Remove the id from q.");
  return scopeQuery(filter);
}

export function filtersByEnding(filter: TraceFilter): boolean {
  return endingTerms(filter).length > 0;
}

/** What narrows a filter by how things ended. `ending=any` only says that they are runs. */
export function endingTerms(filter: TraceFilter): FilterTerm[] {
  const isAny = filter.ending.includes("any");
  return termsOf(filter).filter(({ key }) => isOneOf(ENDING_KEYS, key) && !(isAny && key === "ending"));
}

/** What a subject counts, which is what its link lists. A call belongs to the window in which it ended, a run to that in which it finished. */
export function countedFilter({ metric, filter }: Subject): TraceFilter {
  const { outcome } = METRIC_INFO[metric];
  const counted: TraceFilter = { ...parseFilter(filter), at: "end", ...(outcome && { outcome: [outcome] }) };
  return metric === "bad_run_rate" ? { ...counted, ending: ["bad"] } : counted;
}

export function countedUnit(subject: Subject): CountUnit {
  return unitOf(countedFilter(subject));
}

/** One group of a grouped rule. The group "" is the whole of an ungrouped one. */
export function subjectOf(rule: Subject & { group_by: GroupKey | null }, group: string): Subject {
  if (!rule.group_by || !group) return { metric: rule.metric, filter: rule.filter };
  return {
    metric: rule.metric,
    filter: scopeQuery(withValues(parseFilter(rule.filter), { [rule.group_by]: [group] })),
  };
}

/** It is grouped by a dimension that the project no longer has, and so cannot be measured. */
export function hasLostGroups({ group_by }: { group_by: GroupKey | null }, project: Project): boolean {
  return isOwnName(group_by) && !findOwnDimension(project, group_by);
}

interface AttributeNeed {
  key: string;
  as: "kept" | "a dimension";
  isLost: boolean;
}

/** What a rule's filter and groups ask of the project's attributes. */
export function attributesNeeded(
  rule: Pick<Subject, "filter"> & { group_by: GroupKey | null },
  project: Project,
): AttributeNeed[] {
  const kept = parseFilter(rule.filter).attributes.map(
    ([key]): AttributeNeed => ({ key, as: "kept", isLost: !project.keptAttributes.includes(key) }),
  );
  if (!isOwnName(rule.group_by)) return kept;
  return [...kept, { key: attributeKeyOf(rule.group_by), as: "a dimension", isLost: hasLostGroups(rule, project) }];
}

/** Why the rule cannot be measured, if the project has taken away an attribute that it needs. */
export function describeLostAttribute(rule: Parameters<typeof attributesNeeded>[0], project: Project): string | null {
  const lost = attributesNeeded(rule, project).find(({ isLost }) => isLost);
  return lost ? `${lost.key} is not ${lost.as} in this project. Add it in the settings, or edit the rule.` : null;
}

/** Where the calls come from, whatever their ending. */
export function originTerms({ filter }: Pick<Subject, "filter">): FilterTerm[] {
  return termsOf(denominatorOf(parseFilter(filter)));
}

/** The metric that "Alert on this" proposes for a filtered list. */
export function metricFor(filter: TraceFilter): Metric {
  if (unitOf(filter) === "run") {
    const narrowing = endingTerms(filter).filter(({ value }) => value !== "bad");
    return narrowing.length > 0 ? "matching_rate" : "bad_run_rate";
  }
  const [outcome, ...others] = filter.outcome;
  const named = Object.entries(METRIC_INFO).find(([, info]) => outcome && info.outcome === outcome);
  if (named && others.length === 0) return named[0] as Metric;
  return filtersByEnding(filter) ? "matching_rate" : "error_rate";
}
