import type { Suggestions } from "@/components/alerts/filter-rows";
import type { QueryScope } from "@/db/core/scope";
import { countTraces } from "@/db/counts/trace-counts";
import { ATTRIBUTE_PREFIX, filterWith } from "@/lib/model/filter";

const MOST_VALUES = 200;

/** The commonest values of the last day, to pick from while typing a filter. */
export async function filterSuggestions(scope: QueryScope): Promise<Suggestions> {
  const { facets } = await countTraces(scope, filterWith());
  return Object.fromEntries([
    ...Object.entries(facets).map(([key, values]) => [key, values.slice(0, MOST_VALUES).map(({ value }) => value)]),
    ...scope.project.keptAttributes.map((key) => [ATTRIBUTE_PREFIX + key, []]),
  ]);
}
