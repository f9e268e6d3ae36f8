import { isOneOf, MISHANDLING_MARKS } from "@/lib/outcome/names";
import type { Series } from "./entries";
import { filtersBySpan, NO_VALUE, SPAN_KEYS, type TraceFilter } from "./filter";
import { outcomesOf } from "./outcome-bits";
import { FACET_KEYS, type FacetKey, type FacetValue, type TraceCounts } from "./types";

/** Traces that hold the same set of series. The two counts differ only for traces that cross an end of the window. */
export interface TraceGroup {
  series: string[];
  /** By the trace's start. */
  byTrace: number;
  /** By the start of each series' spans. */
  bySpan: number;
}

/** A series that passes every filter, or all but the one named. */
export interface FacetSeries extends Pick<Series, Exclude<FacetKey, "outcome"> | "outcomes"> {
  id: string;
  fails: FacetKey | null;
}

function valuesOf(series: FacetSeries, key: FacetKey, countsAbsent: boolean): string[] {
  if (key === "outcome") return outcomesOf(series.outcomes);
  const value = series[key] ?? (countsAbsent ? NO_VALUE : null);
  const mishandlings =
    key === "cause" ? outcomesOf(series.outcomes).filter((outcome) => isOneOf(MISHANDLING_MARKS, outcome)) : [];
  return value === null ? mishandlings : [value, ...mishandlings];
}

/** Each value's count is the length of the list that choosing only that value would give. */
export function countFacets(groups: TraceGroup[], series: FacetSeries[], filter: TraceFilter): TraceCounts {
  const filterBySpan = filtersBySpan(filter);
  const seriesById = new Map(series.map((row) => [row.id, row]));
  const counts = FACET_KEYS.map((key) => ({
    key,
    bySpan: filterBySpan || isOneOf(SPAN_KEYS, key),
    countsAbsent: isOneOf(filter[key], NO_VALUE),
    traces: new Map<string, number>(),
  }));
  let total = 0;
  for (const group of groups) {
    const members = group.series.flatMap((id) => seriesById.get(id) ?? []);
    if (members.length === 0) continue;
    if (members.some((member) => member.fails === null)) total += filterBySpan ? group.bySpan : group.byTrace;
    for (const { key, bySpan, countsAbsent, traces } of counts) {
      const values = members.flatMap((member) =>
        member.fails === null || member.fails === key ? valuesOf(member, key, countsAbsent) : [],
      );
      for (const value of members.length > 1 ? new Set(values) : values) {
        traces.set(value, (traces.get(value) ?? 0) + (bySpan ? group.bySpan : group.byTrace));
      }
    }
  }
  const listed = (traces: Map<string, number>): FacetValue[] =>
    [...traces]
      .filter(([, count]) => count > 0)
      .map(([value, count]) => ({ value, traces: count }))
      .sort((a, b) => b.traces - a.traces || (a.value < b.value ? -1 : 1));
  return {
    total,
    facets: Object.fromEntries(counts.map(({ key, traces }) => [key, listed(traces)])) as TraceCounts["facets"],
  };
}
