import { groupBy } from "@/lib/base/group-by";
import { sumProportions } from "@/lib/stats/proportion";
import type { Period } from "./types";

/** Chance alone reaches this much in fewer than 1 look in 10,000. */
export const STRONG_EVIDENCE = Math.log(10_000);

/** Adds up the releases, oldest stretch first. */
export function byTime(periods: readonly Period[]): Omit<Period, "release">[] {
  return [...groupBy(periods, ({ start }) => start)]
    .map(([start, releases]) => ({ start, ...sumProportions(releases) }))
    .sort((a, b) => a.start - b.start);
}
