// A sampler that favours bad calls multiplies their odds alike before and during a rise, so the search can go by what
// arrived. But a change of sampler is no rise, and must not hide one. So a call counts for its weight over the mean
// weight of those that ended alike on its route, which is 1 while the sampler stays the same.
import { groupBy } from "@/lib/base/group-by";
import { sumOf } from "@/lib/stats/lists";
import type { Cell, CountedSeries } from "./history";
import { callsBetween } from "./sparse";

export function isSampledIn(cells: Cell[]): boolean {
  return cells.some(({ series }) => series.some(({ weight }) => weight > 1));
}

/** In the buckets from one position up to another. */
export function arrivedBetween(series: CountedSeries, from: number, to: number): number {
  return Math.round(callsBetween(series, from, to) / series.worth);
}

function meanWeight(series: CountedSeries[]): number {
  const arrived = (one: CountedSeries): number => arrivedBetween(one, 0, Number.POSITIVE_INFINITY);
  return sumOf(series, (one) => arrived(one) * one.weight) / sumOf(series, arrived) || 1;
}

/** Turns one route's counts of what arrived into those that are searched. */
export function weighCounts(onRoute: Cell[]): void {
  const all = onRoute.flatMap(({ series }) => series);
  for (const alike of groupBy(all, ({ matches, outcomes }) => matches && outcomes).values()) {
    const usual = meanWeight(alike);
    for (const series of alike) {
      series.worth = series.weight / usual;
      for (let row = series.start; row < series.end; row++) (series.counts[row] as number) *= series.worth;
    }
  }
}

/** How many calls these cells had before sampling, in the buckets from one position up to another. */
export function estimatedBetween(cells: Cell[], from: number, to: number): number {
  return sumOf(cells, ({ series }) => sumOf(series, (one) => arrivedBetween(one, from, to) * one.weight));
}
