import { canHideFrom } from "@/lib/alerts/totals";
import { countsByBucket, ratesByBucket, type Timeline, weightsByBucket } from "@/lib/charts/timeline";
import { filterWith } from "@/lib/model/filter";
import { RATED_OUTCOMES } from "@/lib/model/rates";
import { isUnknownCall, type PartlyKnown, partlyKnown, UNKNOWN_OUTCOMES } from "@/lib/model/unknown";
import type { Outcome } from "@/lib/outcome/names";
import { compareRates, type RateRule, type RateVerdict } from "@/lib/stats/compare";
import type { Counted } from "@/lib/stats/weights";
import { BAD_OUTCOMES, withOutcome } from "./outcomes";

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

type Tallies = readonly (Counted & { outcomes: number; bucket: Date })[];

/** All bad endings together, then each outcome with a rate of its own. */
export function rateTiles(timeline: Timeline, during: Tallies, before: Tallies): RateTile[] {
  const byBucket = (tallies: Tallies): number[] =>
    weightsByBucket(timeline, tallies) ?? countsByBucket(timeline, tallies);
  const calls = byBucket(during);
  const hidden = (tallies: Tallies, outcome: Outcome[]): Tallies =>
    canHideFrom(filterWith({ outcome })) ? tallies.filter(isUnknownCall) : [];
  const share = (tallies: Tallies, outcome: Outcome[]): PartlyKnown =>
    partlyKnown(withOutcome(tallies, outcome), hidden(tallies, outcome), tallies);
  const trend = (outcome: Outcome[]): RateVerdict =>
    compareRates(share(during, outcome), share(before, outcome), CLEAR_CHANGE);
  // A rate also falls when senders stop reporting endings, and that is no good news.
  const wentBlind = trend(UNKNOWN_OUTCOMES) === "higher";
  const hasLikely = withOutcome(during, ["likely_truncated"]).length > 0;
  const rated = RATED_OUTCOMES.map((one) => (one === "not_reported" && hasLikely ? UNKNOWN_OUTCOMES : [one]));
  return [BAD_OUTCOMES, ...rated].map((outcome) => ({
    outcome,
    ...share(during, outcome),
    before: share(before, outcome),
    trend: wentBlind && trend(outcome) === "lower" ? "same" : trend(outcome),
    rates: ratesByBucket(byBucket(withOutcome(during, outcome)), calls, byBucket(hidden(during, outcome))),
  }));
}
