import { isOneOf } from "@/lib/base/values";
import { FACET_KEYS, type FacetKey, SPAN_KEYS } from "./dimensions";
import { filtersBySpan, NO_VALUE, type TraceFilter } from "./filter";
import { type ValuesFor, valuesFinding } from "./matcher";
import { answersTo } from "./renames";
import { SeriesIndex } from "./series-index";
import type { FacetValue, TraceCounts } from "./types";

/**
 * Groups of traces that hold the same set of series, end to end. Each is its traces counted by the trace's start, the
 * same by the start of each series' spans, how many series it has, and their ids. The two counts differ only for
 * traces that cross an end of the window.
 */
export type TraceGroups = Float64Array;
const GROUP_HEAD = 3;

export interface FacetValues extends ValuesFor<FacetKey> {
  id: number;
}

interface Counter {
  bySpan: boolean;
  traces: number;
  /** The group that was added last, since several of its series may have the same value. */
  lastGroup: number;
}

interface Facet {
  key: FacetKey;
  bySpan: boolean;
  countsAbsent: boolean;
  /** Operations that are in the filter. A former name is counted only then. */
  names: string[];
  counters: Map<string, Counter>;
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

/** Those of the ids that some group holds. */
export function seriesIn(groups: TraceGroups[], ids: number[]): number[] {
  const [index, held] = [new SeriesIndex(ids.map((id) => [id])), new Uint8Array(ids.length)];
  eachMember(groups, (id) => {
    const position = index.positionOf(id);
    if (position >= 0) held[position] = 1;
  });
  return ids.filter((_, position) => held[position]);
}

export function tracesWith(facet: FacetValue[], value: string): number {
  return facet.find((known) => known.value === value)?.traces ?? 0;
}

function counterOf({ counters, bySpan }: Facet, value: string): Counter {
  const known = counters.get(value);
  if (known) return known;
  const counter = { bySpan, traces: 0, lastGroup: 0 };
  counters.set(value, counter);
  return counter;
}

/** The counters that a series' traces go to. `fails` is the one filter that it does not pass, if any. */
function countersOf(series: FacetValues, fails: FacetKey | null, total: Counter, facets: Facet[]): Counter[] {
  const own = fails === null ? [total] : [];
  for (const facet of facets) {
    const { key, countsAbsent } = facet;
    if (fails !== null && fails !== key) continue;
    for (const value of valuesFinding(series, key, countsAbsent)) own.push(counterOf(facet, value));
    for (const name of facet.names) if (answersTo(series, name)) own.push(counterOf(facet, name));
  }
  return own;
}

/** Each value's count is the length of the list that choosing only that value would give. */
export function countFacets(
  groups: TraceGroups[],
  series: FacetValues[],
  filter: TraceFilter,
  failedBy: (id: number) => FacetKey | null,
): TraceCounts {
  const filterBySpan = filtersBySpan(filter);
  const total: Counter = { bySpan: filterBySpan, traces: 0, lastGroup: 0 };
  const facets = FACET_KEYS.map((key) => ({
    key,
    bySpan: filterBySpan || isOneOf(SPAN_KEYS, key),
    countsAbsent: isOneOf(filter[key], NO_VALUE),
    names: key === "operation" ? filter.operation : [],
    counters: new Map<string, Counter>(),
  }));
  const index = new SeriesIndex(series.map(({ id }) => [id]));
  const counters = series.map((row) => countersOf(row, failedBy(row.id), total, facets));
  eachMember(groups, (id, group, byTrace, bySpan) => {
    const position = index.positionOf(id);
    if (position < 0) return;
    for (const counter of counters[position] as Counter[]) {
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
