import { effective, type Kept, keptAtLeast, keptOf, type Proportion, shareOf } from "./proportion";

// Evidence is a log-likelihood ratio: about half the square of a z-score.

function logLikelihood(bad: number, total: number): number {
  const good = total - bad;
  return (bad > 0 ? bad * Math.log(bad / total) : 0) + (good > 0 ? good * Math.log(good / total) : 0);
}

/** That the kept calls do not come from these odds before sampling. */
function evidenceAgainst({ bad, total, favour }: Kept, odds: number): number {
  return logLikelihood(bad, total) - bad * Math.log(favour * odds) + total * Math.log1p(favour * odds);
}

/** The G-test on the calls that arrived, allowing for what each sampler did to their odds. A weight is no evidence. */
function evidenceInSamples(one: Kept, other: Kept): number {
  if (one.bad * (other.total - other.bad) * other.favour <= other.bad * (one.total - one.bad) * one.favour) return 0;
  // The shared odds that fit best are those which expect as many bad calls as came: the root of a quadratic.
  const bad = one.bad + other.bad;
  const a = one.favour * other.favour * (one.total + other.total - bad);
  const b = one.favour * (one.total - bad) + other.favour * (other.total - bad);
  const root = Math.sqrt(b * b + 4 * a * bad);
  const odds = b > 0 ? (2 * bad) / (b + root) : (root - b) / (2 * a);
  return evidenceAgainst(one, odds) + evidenceAgainst(other, odds);
}

/**
 * One heavy call makes an estimate unsure. But a bad one can only raise a rate, and a good one only lower it, so it
 * takes nothing from what the lighter calls prove without it.
 */
function evidenceOfHigherSampled(one: Proportion, other: Proportion): number {
  const [high, low] = [keptOf(one, other), keptOf(other, one)];
  const [highs, lows] = [
    [high, keptAtLeast(one, high, "bad")],
    [low, keptAtLeast(other, low, "good")],
  ];
  return Math.max(...highs.flatMap((above) => lows.map((below) => evidenceInSamples(above, below))));
}

/** That `one` has the higher rate, against both sharing one (the G-test). 0 when it is not higher. */
export function evidenceOfHigher(one: Proportion, other: Proportion): number {
  if (one.weighted || other.weighted) {
    const rose = other.total > 0 && shareOf(one) > shareOf(other);
    return rose ? evidenceOfHigherSampled(one, other) : 0;
  }
  if (one.bad * other.total <= other.bad * one.total) return 0;
  const shared = logLikelihood(one.bad + other.bad, one.total + other.total);
  return logLikelihood(one.bad, one.total) + logLikelihood(other.bad, other.total) - shared;
}

/** That it comes from more than a known rate, which is above 0. */
export function evidenceAbove(seen: Proportion, rate: number): number {
  if (seen.weighted) {
    const [kept, odds] = [keptOf(seen), rate / (1 - rate)];
    const above = [kept, keptAtLeast(seen, kept, "bad")].filter(
      ({ bad, total, favour }) => bad > (total - bad) * favour * odds,
    );
    return Math.max(0, ...above.map((one) => evidenceAgainst(one, odds)));
  }
  const { bad, total } = seen;
  if (bad <= total * rate) return 0;
  return logLikelihood(bad, total) - bad * Math.log(rate) - (total - bad) * Math.log1p(-rate);
}

function standardErrorsApart(one: Proportion, other: Proportion): number {
  const pooled = (one.bad + other.bad) / (one.total + other.total);
  return (shareOf(one) - shareOf(other)) / Math.sqrt(pooled * (1 - pooled) * (1 / one.total + 1 / other.total));
}

/** What it takes for two rates to differ. */
export type RateRule = ({ evidence: number } | { standardErrors: number }) & {
  /** The higher rate is more than this many times the lower. */
  leastFactor?: number;
  /** The bad calls that the higher rate rests on. */
  leastBad?: number;
  /** `same` needs this many bad calls in `other`, and as many expected in `one` at that rate. */
  leastExpected?: number;
};

export type RateVerdict = "higher" | "lower" | "same" | "too_few";

function isHigher(one: Proportion, other: Proportion, rule: RateRule): boolean {
  const { leastFactor = 1, leastBad = 0 } = rule;
  if (one.bad < leastBad || shareOf(one) <= leastFactor * shareOf(other)) return false;
  if ("evidence" in rule) return evidenceOfHigher(one, other) >= rule.evidence;
  // Many sampled calls may be worth one or two, which is too few for standard errors.
  if (one.weighted || other.weighted) return evidenceOfHigher(one, other) > rule.standardErrors ** 2 / 2;
  return standardErrorsApart(one, other) > rule.standardErrors;
}

/** How the rate of `one` stands to that of `other`. */
export function compareRates(one: Proportion, other: Proportion, rule: RateRule): RateVerdict {
  if (!(one.total > 0 && other.total > 0)) return "too_few";
  if (isHigher(one, other, rule)) return "higher";
  if (isHigher(other, one, rule)) return "lower";
  const usual = effective(other, one);
  const expected = Math.min(usual.bad, (effective(one, other).total * usual.bad) / usual.total);
  return expected >= (rule.leastExpected ?? 0) ? "same" : "too_few";
}
