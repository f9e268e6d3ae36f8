// Tests that may be repeated as the counts grow. Each is a bet that is fair or losing if the claim to be refuted holds,
// whatever the rate in each stratum, and a fair bet multiplies its stake by 20 with a chance of at most 1 in 20.
import { sumOf } from "./lists";
import { type Proportion, weightsOf } from "./proportion";

/** Runs that are alike but for their side. */
export interface Stratum {
  candidate: Proportion;
  baseline: Proportion;
}

const LOG_PROOF = Math.log(20);
/** The stake is split evenly between these guesses at the candidate's rate over the baseline's. */
const RATIOS = [1.1, 1.3, 1.7, 2.5, 4, 7, 15];
/** And between these shares of it, which one bad run of the candidate's loses. */
const RISKS = [0.01, 0.03, 0.07, 0.15, 0.3, 0.5, 0.7, 0.9];

function logMean(logs: number[]): number {
  const most = Math.max(...logs);
  return most + Math.log(sumOf(logs, (log) => Math.exp(log - most)) / logs.length);
}

function badWeight({ weighted }: Proportion): number {
  return weighted?.bad ? weighted.badSquares / weighted.bad : 1;
}

function goodWeight({ weighted, bad, total }: Proportion): number {
  return weighted && bad < total ? (weighted.totalSquares - weighted.badSquares) / (weighted.total - weighted.bad) : 1;
}

function totalWeight(rate: Proportion): number {
  return (rate.weighted ?? rate).total;
}

/** The log of what the stake is multiplied by, if each bad run adds `gain` of it for each unit of its weight. */
function logGain(rate: Proportion, gain: number): number {
  if (rate.bad === 0) return 0;
  const weight = badWeight(rate);
  return (weightsOf(rate).bad / weight) * Math.log1p(gain * weight);
}

/** Whether the candidate has more of each stratum's bad runs than its share of the traffic explains. */
export function isShownHigher(strata: readonly Stratum[]): boolean {
  const telling = strata.filter(({ candidate, baseline }) => candidate.bad + baseline.bad > 0);
  const unit = telling.reduce((most, one) => Math.max(most, badWeight(one.candidate), badWeight(one.baseline)), 1);
  const logs = RATIOS.map((ratio) =>
    sumOf(telling, ({ candidate, baseline }) => {
      const share = totalWeight(candidate) / (totalWeight(candidate) + totalWeight(baseline));
      const bet = (ratio - 1) / (1 + share * (ratio - 1)) / unit;
      return logGain(candidate, bet * (1 - share)) + logGain(baseline, -bet * share);
    }),
  );
  return logMean(logs) >= LOG_PROOF;
}

/** How many of the candidate's runs each of the baseline's stands for. */
function standsFor({ candidate, baseline }: Stratum): number {
  return baseline.total > 0 ? totalWeight(candidate) / totalWeight(baseline) : 0;
}

/** The candidate's rate less the baseline's on the candidate's traffic. A stratum with no baseline has a rate of 0. */
export function excessOf(strata: readonly Stratum[]): number {
  const excess = sumOf(strata, (one) => weightsOf(one.candidate).bad - weightsOf(one.baseline).bad * standsFor(one));
  return excess / sumOf(strata, ({ candidate }) => totalWeight(candidate));
}

/** The most that the true `excessOf` can be, at 95% over all looks together. */
export function excessAtMost(strata: readonly Stratum[]): number {
  // A bad run that a sampler dropped may have weighed as much as any that it kept.
  const unit = strata.reduce((most, { candidate }) => Math.max(most, badWeight(candidate), goodWeight(candidate)), 1);
  const runs = sumOf(strata, ({ candidate }) => totalWeight(candidate)) / unit;
  const telling = strata.filter(({ candidate, baseline }) => candidate.bad + baseline.bad > 0);
  const bets = RISKS.map((risk) => ({
    risk,
    log: sumOf(
      telling,
      (one) => logGain(one.candidate, -risk / unit) + logGain(one.baseline, (risk / unit) * standsFor(one)),
    ),
  }));
  let [possible, refuted] = [-1, 1];
  while (refuted - possible > 1e-6) {
    const excess = (possible + refuted) / 2;
    if (logMean(bets.map(({ risk, log }) => log + risk * excess * runs)) >= LOG_PROOF) refuted = excess;
    else possible = excess;
  }
  return refuted;
}
