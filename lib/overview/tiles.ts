import { countsByBucket, ratesByBucket, type Timeline } from "@/lib/charts/timeline";
import { RATED_OUTCOMES, totalOf } from "@/lib/model/rates";
import type { Outcome } from "@/lib/outcome/names";
import { type Share, type Trend, trendOf } from "./compare";
import { BAD_ENDINGS, withOutcome } from "./outcomes";

export interface RateTile extends Share {
  outcome: Outcome[];
  before: Share;
  /** Null without calls in the period before. */
  trend: Trend | null;
  /** For each bucket. */
  rates: (number | null)[];
}

type Tallies = readonly { outcomes: number; bucket: Date; count: number }[];

/** All bad endings together, then each outcome with a rate of its own. */
export function rateTiles(timeline: Timeline, during: Tallies, before: Tallies): RateTile[] {
  const calls = countsByBucket(timeline, during);
  const share = (tallies: Tallies, outcome: Outcome[]): Share => ({
    count: totalOf(withOutcome(tallies, outcome)),
    calls: totalOf(tallies),
  });
  const trend = (outcome: Outcome[]): Trend | null => trendOf(share(before, outcome), share(during, outcome));
  // A rate also falls when senders stop reporting endings, and that is no good news.
  const wentBlind = trend(["not_reported"]) === "up";
  return [BAD_ENDINGS, ...RATED_OUTCOMES.map((outcome) => [outcome])].map((outcome) => ({
    outcome,
    ...share(during, outcome),
    before: share(before, outcome),
    trend: wentBlind && trend(outcome) === "down" ? "level" : trend(outcome),
    rates: ratesByBucket(countsByBucket(timeline, withOutcome(during, outcome)), calls),
  }));
}
