import { groupBy } from "@/lib/base/group-by";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { sumOf } from "@/lib/stats/lists";
import type { SeriesCounts } from "./source";

/** A name with fewer calls has no rate of its own to compare with. */
const LEAST_CALLS = 20;
/** With this many such names, a service puts ids in them. */
const LEAST_NAMES = 30;

/**
 * Where a service names operations after a request or a document, each would be a new route with no past, and nothing
 * could rise. This files them together, with the names that ingest had no room for.
 */
export function poolPassingNames(all: SeriesCounts[]): (series: SeriesCounts) => SeriesCounts {
  const passing = new Set<string>();
  for (const ofService of groupBy(all, ({ service }) => service).values()) {
    const rare = [...groupBy(ofService, ({ operation }) => operation).values()].filter(
      (own) => sumOf(own, ({ counts }) => sumOf(counts, (count) => count)) < LEAST_CALLS,
    );
    if (rare.length >= LEAST_NAMES) for (const { id } of rare.flat()) passing.add(id);
  }
  return (series) => (passing.has(series.id) ? { ...series, operation: OVERFLOW_VALUE } : series);
}
