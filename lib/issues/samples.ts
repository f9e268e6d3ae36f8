import type { Period, Sample } from "./types";

/** Evidence is a log-likelihood ratio. Chance alone reaches this much in fewer than 1 look in 10,000. */
export const STRONG_EVIDENCE = Math.log(10_000);

export function sumSamples(samples: readonly Sample[]): Sample {
  return {
    bad: samples.reduce((bad, sample) => bad + sample.bad, 0),
    total: samples.reduce((total, sample) => total + sample.total, 0),
  };
}

export function without(whole: Sample, part: Sample): Sample {
  return { bad: whole.bad - part.bad, total: whole.total - part.total };
}

/** Never 0 or 1, since a few calls cannot show either. */
export function estimate({ bad, total }: Sample): number {
  return (bad + 0.5) / (total + 1);
}

/** Twice the odds: twice the rate while that is small, and never more than 1. */
export function doubled(rate: number): number {
  return (2 * rate) / (1 + rate);
}

function divergence({ bad, total }: Sample, rate: number): number {
  const term = (seen: number, expected: number): number => (seen > 0 ? seen * Math.log(seen / expected) : 0);
  return term(bad, total * rate) + term(total - bad, total * (1 - rate));
}

/** That the sample comes from more than this rate. */
export function evidenceAbove(sample: Sample, rate: number): number {
  return sample.bad > sample.total * rate ? divergence(sample, rate) : 0;
}

/** That the first sample comes from a higher rate than the second. */
export function evidenceHigher(high: Sample, low: Sample): number {
  if (high.bad * low.total <= low.bad * high.total) return 0;
  const pooled = (high.bad + low.bad) / (high.total + low.total);
  return divergence(high, pooled) + divergence(low, pooled);
}

export type Interval = Omit<Period, "release">;

/** Adds up the releases, oldest stretch first. */
export function byTime(periods: readonly Period[]): Interval[] {
  const stretches = new Map<number, Sample>();
  for (const period of periods)
    stretches.set(period.start, sumSamples([period, stretches.get(period.start) ?? sumSamples([])]));
  return [...stretches].map(([start, sample]) => ({ start, ...sample })).sort((a, b) => a.start - b.start);
}
