import { isOneOf, MISHANDLING_MARKS } from "@/lib/outcome/names";
import type { Series } from "./entries";
import { filtersBySpan, NO_VALUE, SPAN_KEYS, type TraceFilter } from "./filter";
import { outcomesOf } from "./outcome-bits";
import { FACET_KEYS, type FacetKey, type FacetValue, type TraceCounts } from "./types";

/**
 * Groups of traces that hold the same set of series, end to end. Each is its traces counted by the trace's start, the
 * same by the start of each series' spans, how many series it has, and their ids. The two counts differ only for
 * traces that cross an end of the window.
 */
export type TraceGroups = Float64Array;
const GROUP_HEAD = 3;

export interface FacetValues extends Pick<Series, Exclude<FacetKey, "outcome"> | "outcomes"> {
  id: number;
}

/** A series that passes every filter, or all but the one named. */
export interface FacetSeries {
  series: FacetValues;
  fails: FacetKey | null;
}

interface Counter {
  bySpan: boolean;
  traces: number;
  /** The group that was added last, since several of its series may have the same value. */
  lastGroup: number;
}

function eachMember(
  all: TraceGroups[],
  visit: (id: number, group: number, byTrace: number, bySpan: number) => void,
): void {
  let group = 0;
  for (const groups of all) {
    for (let at = 0; at < groups.length; ) {
      const byTrace = groups[at] as number;
      const bySpan = groups[at + 1] as number;
      const end = at + GROUP_HEAD + (groups[at + 2] as number);
      group++;
      for (at += GROUP_HEAD; at < end; at++) visit(groups[at] as number, group, byTrace, bySpan);
    }
  }
}

export function seriesIn(groups: TraceGroups[]): Set<number> {
  const ids = new Set<number>();
  eachMember(groups, (id) => ids.add(id));
  return ids;
}

function valuesOf(series: FacetValues, key: FacetKey, countsAbsent: boolean): string[] {
  if (key === "outcome") return outcomesOf(series.outcomes);
  const value = series[key] ?? (countsAbsent ? NO_VALUE : null);
  const mishandlings =
    key === "cause" ? outcomesOf(series.outcomes).filter((outcome) => isOneOf(MISHANDLING_MARKS, outcome)) : [];
  return value === null ? mishandlings : [value, ...mishandlings];
}

/** Each value's count is the length of the list that choosing only that value would give. */
export function countFacets(groups: TraceGroups[], series: FacetSeries[], filter: TraceFilter): TraceCounts {
  const filterBySpan = filtersBySpan(filter);
  const total: Counter = { bySpan: filterBySpan, traces: 0, lastGroup: 0 };
  const facets = FACET_KEYS.map((key) => ({
    key,
    bySpan: filterBySpan || isOneOf(SPAN_KEYS, key),
    countsAbsent: isOneOf(filter[key], NO_VALUE),
    counters: new Map<string, Counter>(),
  }));
  const countersOf = (row: FacetSeries): Counter[] => {
    const own = row.fails === null ? [total] : [];
    for (const { key, bySpan, countsAbsent, counters } of facets) {
      if (row.fails !== null && row.fails !== key) continue;
      for (const value of valuesOf(row.series, key, countsAbsent)) {
        if (!counters.has(value)) counters.set(value, { bySpan, traces: 0, lastGroup: 0 });
        own.push(counters.get(value) as Counter);
      }
    }
    return own;
  };
  const countersById = new Map(series.map((row) => [row.series.id, countersOf(row)]));
  eachMember(groups, (id, group, byTrace, bySpan) => {
    for (const counter of countersById.get(id) ?? []) {
      if (counter.lastGroup !== group) counter.traces += counter.bySpan ? bySpan : byTrace;
      counter.lastGroup = group;
    }
  });
  const listed = (counters: Map<string, Counter>): FacetValue[] =>
    [...counters]
      .map(([value, { traces }]) => ({ value, traces }))
      .filter(({ traces }) => traces > 0)
      .sort((a, b) => b.traces - a.traces || (a.value < b.value ? -1 : 1));
  return {
    total: total.traces,
    facets: Object.fromEntries(facets.map(({ key, counters }) => [key, listed(counters)])) as TraceCounts["facets"],
  };
}
