import { fromKeys } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { FACET_KEYS, type FacetKey } from "./dimensions";
import type { TraceFilter } from "./filter";
import { type OwnName, valuesIn } from "./own-dimensions";
import type { FacetValue, TraceCounts } from "./types";

/** How many values of a facet go to the page. */
export const TOP_VALUES = 50;

/** Keeps the commonest values of each facet, and those that are chosen. */
export function topFacets({ facets, ownFacets, ...counts }: TraceCounts, filter: TraceFilter): TraceCounts {
  const top = (name: FacetKey | OwnName, values: FacetValue[]): FacetValue[] =>
    values.filter(({ value }, rank) => rank < TOP_VALUES || isOneOf(valuesIn(filter, name), value));
  return {
    ...counts,
    facets: fromKeys(FACET_KEYS, (key) => top(key, facets[key])),
    ownFacets: ownFacets.map((facet) => ({ ...facet, values: top(facet.name, facet.values) })),
  };
}

export function tracesWith(facet: FacetValue[], value: string): number {
  return facet.find((known) => known.value === value)?.traces ?? 0;
}
