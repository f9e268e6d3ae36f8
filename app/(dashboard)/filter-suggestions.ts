import type { Suggestions } from "@/components/alerts/filter-rows";
import type { QueryScope } from "@/db/core/scope";
import { countTraces } from "@/db/counts/trace-counts";
import { ATTRIBUTE_PREFIX, filterWith } from "@/lib/model/filter";
import type { FacetValue } from "@/lib/model/types";

const MOST_VALUES = 200;

const commonest = (values: FacetValue[]): string[] => values.slice(0, MOST_VALUES).map(({ value }) => value);

/** The commonest values of the last day, to pick from while typing a filter. */
export async function filterSuggestions(scope: QueryScope): Promise<Suggestions> {
  const { facets, ownFacets } = await countTraces(scope, filterWith());
  return Object.fromEntries([
    ...Object.entries(facets).map(([key, values]) => [key, commonest(values)]),
    ...scope.project.keptAttributes.map((key) => [ATTRIBUTE_PREFIX + key, []]),
    ...ownFacets.map(({ name, values }) => [name, commonest(values)]),
  ]);
}
