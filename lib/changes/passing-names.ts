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
 * and nothing could rise. This files them together, with the names that ingest had no room for.
 */
export function poolPassingNames(cells: { name: CellName; calls: number }[]): (name: CellName) => CellName {
  const pooled = new Map<CellName, CellName>();
  for (const ofService of groupBy(cells, ({ name }) => name.dimensions.service).values()) {
    const rare = [...groupBy(ofService, ({ name }) => name.dimensions.operation).values()].filter(
      (own) => sumOf(own, ({ calls }) => calls) < LEAST_CALLS,
    );
    if (rare.length < LEAST_NAMES) continue;
    for (const { name } of rare.flat()) pooled.set(name, cellNameOf({ ...name.dimensions, operation: OVERFLOW_VALUE }));
  }
  return (name) => pooled.get(name) ?? name;
}
