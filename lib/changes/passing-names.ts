import { groupBy } from "@/lib/base/group-by";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { sumOf } from "@/lib/stats/lists";
import { type CellName, cellNameOf } from "./source";

/** A name with fewer calls has no rate of its own to compare with. */
const LEAST_CALLS = 20;
/** With this many such names, a service makes them up as it goes. */
const LEAST_NAMES = 30;

/**
 * Ingest takes ids out of names, but cannot tell a document's title from a route. Each would be a new route with no past,
 * and nothing could rise. This files them together, with the names that ingest had no room for. A name that only runs
 * in progress have is none of its own, and would always look new, so their calls are filed without one.
 */
export function poolPassingNames(
  cells: { name: CellName; calls: number; provisionalCalls: number }[],
): (name: CellName) => CellName {
  const pooled = new Map<CellName, CellName>();
  const pool = (some: typeof cells, operation: string | null): void => {
    for (const { name } of some) pooled.set(name, cellNameOf({ ...name.dimensions, operation }));
  };
  for (const ofService of groupBy(cells, ({ name }) => name.dimensions.service).values()) {
    const operations = [...groupBy(ofService, ({ name }) => name.dimensions.operation).values()];
    const rare = operations.filter((own) => sumOf(own, ({ calls }) => calls) < LEAST_CALLS);
    if (rare.length >= LEAST_NAMES) pool(rare.flat(), OVERFLOW_VALUE);
    for (const own of operations) if (sumOf(own, (cell) => 2 * cell.provisionalCalls - cell.calls) > 0) pool(own, null);
  }
  return (name) => pooled.get(name) ?? name;
}
