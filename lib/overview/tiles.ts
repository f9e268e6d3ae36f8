import { canHideFrom } from "@/lib/alerts/totals";
import { countsByBucket, ratesByBucket, type Timeline } from "@/lib/charts/timeline";
import { filterWith } from "@/lib/model/filter";
import { RATED_OUTCOMES, totalOf } from "@/lib/model/rates";
import { isUnknownCall, type PartlyKnown, UNKNOWN_OUTCOMES } from "@/lib/model/unknown";
import type { Outcome } from "@/lib/outcome/names";
import { compareRates, type RateRule, type RateVerdict } from "@/lib/stats/compare";
import { BAD_ENDINGS, withOutcome } from "./outcomes";

/**
 * A page compares eight rates at once, and chance should seldom colour any. With millions of calls,
 * even a change that nobody cares about is far beyond chance.
 */
export const CLEAR_CHANGE: RateRule = { standardErrors: 3, leastFactor: 1.1, leastBad: 5 };

export interface RateTile extends PartlyKnown {
  outcome: Outcome[];
  before: PartlyKnown;
  /** `too_few` when either period has no calls. */
  trend: RateVerdict;
  /** For each bucket. */
  rates: (number | null)[];
}

type Tallies = readonly { outcomes: number; bucket: Date; count: number }[];

/** All bad endings together, then each outcome with a rate of its own. */
export function rateTiles(timeline: Timeline, during: Tallies, before: Tallies): RateTile[] {
  const calls = countsByBucket(timeline, during);
  const hidden = (tallies: Tallies, outcome: Outcome[]): Tallies =>
    canHideFrom(filterWith({ outcome })) ? tallies.filter(isUnknownCall) : [];
  const share = (tallies: Tallies, outcome: Outcome[]): PartlyKnown => ({
    bad: totalOf(withOutcome(tallies, outcome)),
    total: totalOf(tallies),
    unknown: totalOf(hidden(tallies, outcome)),
  });
  const trend = (outcome: Outcome[]): RateVerdict =>
    compareRates(share(during, outcome), share(before, outcome), CLEAR_CHANGE);
  // A rate also falls when senders stop reporting endings, and that is no good news.
  const wentBlind = trend(UNKNOWN_OUTCOMES) === "higher";
  const hasLikely = withOutcome(during, ["likely_truncated"]).length > 0;
  const rated = RATED_OUTCOMES.map((one) => (one === "not_reported" && hasLikely ? UNKNOWN_OUTCOMES : [one]));
  return [BAD_ENDINGS, ...rated].map((outcome) => ({
    outcome,
    ...share(during, outcome),
    before: share(before, outcome),
    trend: wentBlind && trend(outcome) === "lower" ? "same" : trend(outcome),
    rates: ratesByBucket(
      countsByBucket(timeline, withOutcome(during, outcome)),
      calls,
      countsByBucket(timeline, hidden(during, outcome)),
    ),
  }));
}
