// A sampler that is blind to endings changes no rate, and one that favours bad calls multiplies their odds alike before
// and during a rise, so the search can go by what arrived. But a change in that favour is no rise, and must not hide one.
// So under such a sampler a call counts for its weight over the mean weight of those that ended alike on its route,
// which is 1 while the sampler stays the same.
import { groupBy } from "@/lib/base/group-by";
import { hasNoChipOrMark } from "@/lib/outcome/bits";
import { countBelow, sumOf } from "@/lib/stats/lists";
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

/** Whether each call that went wrong weighs what those that ended well did at about its time. */
function isBlindToEndings(all: CountedSeries[]): boolean {
  const bucketsOf = ({ buckets, start, end }: CountedSeries): Uint16Array => buckets.subarray(start, end);
  const weightsIn = new Map<number, Set<number>>();
  for (const series of all.filter(hasNoChipOrMark))
    for (const at of bucketsOf(series)) weightsIn.set(at, (weightsIn.get(at) ?? new Set<number>()).add(series.weight));
  const known = [...weightsIn.keys()].sort((one, other) => one - other);
  const isUsual = (weight: number, at: number): boolean => {
    const next = countBelow(known, at);
    return known.slice(Math.max(0, next - 1), next + 2).some((near) => weightsIn.get(near)?.has(weight));
  };
  return all.every((series) => hasNoChipOrMark(series) || bucketsOf(series).every((at) => isUsual(series.weight, at)));
}

/** Turns one route's counts of what arrived into those that are searched. */
export function weighCounts(onRoute: Cell[]): void {
  const all = onRoute.flatMap(({ series }) => series);
  if (all.every(({ weight }) => weight === all[0]?.weight) || isBlindToEndings(all)) return;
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
