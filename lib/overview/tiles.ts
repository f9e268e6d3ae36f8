import { countsByBucket, ratesByBucket, type Timeline } from "@/lib/charts/timeline";
import { RATED_OUTCOMES, totalOf } from "@/lib/model/rates";
import type { Outcome } from "@/lib/outcome/names";
import { compareRates, type RateRule, type RateVerdict } from "@/lib/stats/compare";
import type { Proportion } from "@/lib/stats/proportion";
import { BAD_ENDINGS, withOutcome } from "./outcomes";

/**
 * A page compares eight rates at once, and chance should seldom colour any. With millions of calls,
 * even a change that nobody cares about is far beyond chance.
 */
export const CLEAR_CHANGE: RateRule = { standardErrors: 3, leastFactor: 1.1, leastBad: 5 };

export interface RateTile extends Proportion {
  outcome: Outcome[];
  before: Proportion;
  /** `too_few` when either period has no calls. */
  trend: RateVerdict;
  /** For each bucket. */
  rates: (number | null)[];
}

type Tallies = readonly { outcomes: number; bucket: Date; count: number }[];

/** All bad endings together, then each outcome with a rate of its own. */
export function rateTiles(timeline: Timeline, during: Tallies, before: Tallies): RateTile[] {
  const calls = countsByBucket(timeline, during);
  const share = (tallies: Tallies, outcome: Outcome[]): Proportion => ({
    bad: totalOf(withOutcome(tallies, outcome)),
    total: totalOf(tallies),
  });
  const trend = (outcome: Outcome[]): RateVerdict =>
    compareRates(share(during, outcome), share(before, outcome), CLEAR_CHANGE);
  // A rate also falls when senders stop reporting endings, and that is no good news.
  const wentBlind = trend(["not_reported"]) === "higher";
  return [BAD_ENDINGS, ...RATED_OUTCOMES.map((outcome) => [outcome])].map((outcome) => ({
    outcome,
    ...share(during, outcome),
    before: share(before, outcome),
    trend: wentBlind && trend(outcome) === "lower" ? "same" : trend(outcome),
    rates: ratesByBucket(countsByBucket(timeline, withOutcome(during, outcome)), calls),
  }));
}
