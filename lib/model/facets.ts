import type { FacetValue } from "./types";

export function tracesWith(facet: FacetValue[], value: string): number {
  return facet.find((known) => known.value === value)?.traces ?? 0;
}
