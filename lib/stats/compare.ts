import { effective, type Proportion, shareOf } from "./proportion";

// Evidence is a log-likelihood ratio: about half the square of a z-score.

function logLikelihood(bad: number, total: number): number {
  const good = total - bad;
  return (bad > 0 ? bad * Math.log(bad / total) : 0) + (good > 0 ? good * Math.log(good / total) : 0);
}

/** That `one` has the higher rate, against both sharing one (the G-test). 0 when it is not higher. */
export function evidenceOfHigher(one: Proportion, other: Proportion): number {
  if (one.weighted || other.weighted) return evidenceOfHigher(effective(one, other), effective(other, one));
  if (one.bad * other.total <= other.bad * one.total) return 0;
  const shared = logLikelihood(one.bad + other.bad, one.total + other.total);
  return logLikelihood(one.bad, one.total) + logLikelihood(other.bad, other.total) - shared;
}

/** That it comes from more than a known rate, which is above 0. */
export function evidenceAbove(seen: Proportion, rate: number): number {
  const { bad, total } = effective(seen);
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
  return "evidence" in rule
    ? evidenceOfHigher(one, other) >= rule.evidence
    : standardErrorsApart(effective(one, other), effective(other, one)) > rule.standardErrors;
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
