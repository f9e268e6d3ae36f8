import { countsByBucket, ratesByBucket, type Timeline } from "@/lib/charts/timeline";
import type { Outcome } from "@/lib/outcome/names";
import { totalOf } from "@/lib/traces/rates";
import type { Share } from "./compare";
import { BAD_ENDINGS, RATED_OUTCOMES, withOutcome } from "./outcomes";

export interface RateTile extends Share {
  outcome: Outcome[];
  before: Share;
  /** For each bucket. */
  rates: (number | null)[];
}

type Tallies = readonly { outcomes: number; bucket: Date; count: number }[];

/** All bad endings together, then each outcome with a rate of its own. */
export function rateTiles(timeline: Timeline, during: Tallies, before: Tallies): RateTile[] {
  const calls = countsByBucket(timeline, during);
  return [BAD_ENDINGS, ...RATED_OUTCOMES.map((outcome) => [outcome])].map((outcome) => {
    const matching = withOutcome(during, outcome);
    return {
      outcome,
      count: totalOf(matching),
      calls: totalOf(during),
      before: { count: totalOf(withOutcome(before, outcome)), calls: totalOf(before) },
      rates: ratesByBucket(countsByBucket(timeline, matching), calls),
    };
  });
}
