import type { TraceFilter } from "@/lib/model/filter";
import { SeriesTable } from "@/lib/model/series-table";
import type { TraceCounts } from "@/lib/model/types";
import type { QueryScope } from "../core/scope";
import { FacetCounter } from "./facet-counter";
import { readCountedNames } from "./renames";
import { select } from "./selection";
import { textTest } from "./series";
import { readTraceCounts } from "./trace-sources";

export async function countTraces(scope: QueryScope, filter: TraceFilter): Promise<TraceCounts> {
  const selection = await select(scope, filter);
  const isSearched = await textTest(scope, selection);
  const counterOf = (table: SeriesTable): FacetCounter =>
    new FacetCounter(table, filter, isSearched, scope.project.dimensions, selection.counted);
  let counter = counterOf(new SeriesTable());
  const [countedName] = await Promise.all([
    readCountedNames(scope),
    readTraceCounts(scope, selection, (table) => {
      counter = counterOf(table);
      return (_, block) => counter.add(block);
    }),
  ]);
  return counter.finish(countedName);
}
