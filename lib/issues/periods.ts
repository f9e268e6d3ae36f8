import { groupBy } from "@/lib/base/group-by";
import { fromKeys } from "@/lib/base/tables";
import { remainder, sumProportions, weightsOf } from "@/lib/stats/proportion";
import { DOUBTS, type Doubt, type Period } from "./types";

/** Chance alone reaches this much in fewer than 1 look in 10,000. */
export const STRONG_EVIDENCE = Math.log(10_000);

/** Adds up the releases, oldest stretch first. */
export function byTime(periods: readonly Period[]): Omit<Period, "release">[] {
  return [...groupBy(periods, ({ start }) => start)]
    .map(([start, releases]) => ({ start, ...sumProportions(releases) }))
    .sort((a, b) => a.start - b.start);
}

export function countDoubts(periods: readonly Period[]): Record<Doubt, number> {
  return fromKeys(DOUBTS, (doubt) => sumProportions(periods.filter((period) => period.doubt === doubt)).total);
}

/** The share of the traffic that has each doubt. */
export function doubtShares(periods: readonly Period[]): Record<Doubt, number> {
  const weightOf = (some: readonly Period[]): number => weightsOf(sumProportions(some)).total;
  const total = Math.max(1, weightOf(periods));
  return fromKeys(DOUBTS, (doubt) => weightOf(periods.filter((period) => period.doubt === doubt)) / total);
}

/** Takes each of `seen` out of the period of its kind that it falls in, which may be a longer one. */
export function withoutSeen(periods: readonly Period[], seen: readonly Period[]): Period[] {
  const kindOf = ({ release, doubt, bad }: Period): string => `${release}\0${doubt}\0${bad > 0}`;
  const left = periods.map((period) => ({ ...period }));
  const byKind = groupBy(
    left.toSorted((a, b) => b.start - a.start),
    kindOf,
  );
  for (const known of seen) {
    const period = byKind.get(kindOf(known))?.find(({ start }) => start <= known.start);
    if (!period) continue;
    if (period.weighted) period.weighted = remainder(period, known).weighted;
    period.bad = Math.max(0, period.bad - known.bad);
    period.total = Math.max(period.bad, period.total - known.total);
  }
  return left.filter(({ total }) => total > 0);
}
