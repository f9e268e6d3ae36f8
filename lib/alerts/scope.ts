import { denominatorOf, filterParams, filterWith, parseFilter, searchedId, type TraceFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { type FilterTerm, termsOf } from "@/lib/model/filter-terms";
import { refuseUnknownKeys } from "@/lib/model/known-keys";
import { METRIC_INFO } from "./metrics";
import type { GroupKey, Metric } from "./names";

/** What is measured: a metric over the calls that a filter's query string picks. */
export interface Subject {
  metric: Metric;
  filter: string;
}

/** The filter without its time, as a query string. */
export function scopeQuery(filter: TraceFilter): string {
  return filterParams({ ...filter, time: filterWith().time, at: "start" })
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
  return termsOf(filter).length > termsOf(denominatorOf(filter)).length;
}

/** The calls that a subject counts, which are those that its link lists. A call belongs to the window in which it ended. */
export function countedFilter({ metric, filter }: Subject): TraceFilter {
  const { outcome } = METRIC_INFO[metric];
  return { ...parseFilter(filter), at: "end", ...(outcome && { outcome: [outcome] }) };
}

/** One group of a grouped rule. The group "" is the whole of an ungrouped one. */
export function subjectOf(rule: Subject & { group_by: GroupKey | null }, group: string): Subject {
  if (!rule.group_by || !group) return { metric: rule.metric, filter: rule.filter };
  return { metric: rule.metric, filter: scopeQuery({ ...parseFilter(rule.filter), [rule.group_by]: [group] }) };
}

/** Where the calls come from, whatever their ending. */
export function originTerms({ filter }: Pick<Subject, "filter">): FilterTerm[] {
  return termsOf(denominatorOf(parseFilter(filter)));
}

/** The metric that "Alert on this" proposes for a filtered list. */
export function metricFor(filter: TraceFilter): Metric {
  const [outcome, ...others] = filter.outcome;
  const named = Object.entries(METRIC_INFO).find(([, info]) => outcome && info.outcome === outcome);
  if (named && others.length === 0) return named[0] as Metric;
  return filtersByEnding(filter) ? "matching_rate" : "error_rate";
}
