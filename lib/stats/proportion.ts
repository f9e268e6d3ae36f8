import { formatCount, formatEstimate, formatPercent, formatRate } from "@/lib/base/format";
import { sumOf } from "./lists";
import { type Counted, squaresOf, sumCounted, weightOf } from "./weights";

/** The sums of the weights that samplers gave, and of their squares. */
export interface Weights {
  bad: number;
  total: number;
  badSquares: number;
  totalSquares: number;
}

/**
 * Of `total` calls or spans that arrived, `bad` ended in the way asked about. Counts need not be whole. The rate is
 * `shareOf`, which is not `bad / total` where some were sampled.
 */
export interface Proportion {
  bad: number;
  total: number;
  /** Only where some were sampled. */
  weighted?: Weights;
}

export function weightsOf({ bad, total, weighted }: Proportion): Weights {
  return weighted ?? { bad, total, badSquares: bad, totalSquares: total };
}

/** What subtracting fractions may leave of nothing. */
const RESIDUE = 1e-4;

export function withWeights(bad: number, total: number, weights: Weights): Proportion {
  if (total === 0 || weights.total - total < RESIDUE) return { bad, total };
  if (bad === 0) return { bad, total, weighted: { ...weights, bad: 0, badSquares: 0 } };
  const weighted = bad === total ? { ...weights, bad: weights.total, badSquares: weights.totalSquares } : weights;
  return { bad, total, weighted };
}

/** `bad` are among `all`. */
export function proportionOf(bad: readonly Counted[], all: readonly Counted[]): Proportion {
  const [part, whole] = [sumCounted(bad), sumCounted(all)];
  return withWeights(part.count, whole.count, {
    bad: weightOf(part),
    total: weightOf(whole),
    badSquares: squaresOf(part),
    totalSquares: squaresOf(whole),
  });
}

function combined(bad: number, total: number, sum: (key: keyof Weights) => number): Proportion {
  const squares = { badSquares: sum("badSquares"), totalSquares: sum("totalSquares") };
  return withWeights(bad, total, { bad: sum("bad"), total: sum("total"), ...squares });
}

export function sumProportions(parts: readonly Proportion[]): Proportion {
  const [bad, total] = [sumOf(parts, (part) => part.bad), sumOf(parts, (part) => part.total)];
  if (!parts.some(({ weighted }) => weighted)) return { bad, total };
  return combined(bad, total, (key) => sumOf(parts, (part) => weightsOf(part)[key]));
}

export function remainder(whole: Proportion, part: Proportion): Proportion {
  const [bad, total] = [whole.bad - part.bad, whole.total - part.total];
  if (!whole.weighted) return { bad, total };
  return combined(bad, total, (key) => weightsOf(whole)[key] - weightsOf(part)[key]);
}

export function shareOf(rate: Proportion): number {
  const { bad, total } = rate.weighted ?? rate;
  return total > 0 ? bad / total : 0;
}

/** "4.2%", or "≈4.2%" where it is an estimate. */
export function formatShare(rate: Proportion): string {
  return formatEstimate(formatPercent(shareOf(rate)), rate.weighted !== undefined);
}

/** "4.2% of 500 calls", or "≈1% of about 10,000 calls". */
export function formatShareOf(rate: Proportion, noun: string): string {
  return `${formatShare(rate)} of ${rate.weighted ? "about " : ""}${formatCount(Math.round(weightsOf(rate).total), noun)}`;
}

/** "4.2% (21 of 500)", or "≈1% (100 of the 1,090 that arrived)". */
export function formatProportion(rate: Proportion): string {
  return formatRate(rate.bad, rate.total, rate.weighted && shareOf(rate));
}

/** The weight of a typical bad call and of a good one. A few heavy calls raise it, since the estimate hangs on them. */
function typicalWeights(rate: Proportion): { bad?: number; good?: number } {
  const { bad, total, badSquares, totalSquares } = weightsOf(rate);
  return {
    bad: rate.bad > 0 ? badSquares / bad : undefined,
    good: rate.bad < rate.total ? (totalSquares - badSquares) / (total - bad) : undefined,
  };
}

/** Calls of even weight that say as much as the sampled ones. Under a steady sampler, they are those that arrived. */
export interface Kept extends Proportion {
  /** By how much the sampler multiplied the odds of a bad call. */
  favour: number;
}

/** Where no bad call arrived, or no good one, `like` shows what one would have weighed. */
export function keptOf(rate: Proportion, like?: Proportion): Kept {
  const [own, other, sums] = [typicalWeights(rate), like && typicalWeights(like), weightsOf(rate)];
  const usualFavour = other?.bad && other.good ? other.good / other.bad : 1;
  const badWeight = own.bad ?? Math.max(1, (own.good ?? 1) / usualFavour);
  const goodWeight = own.good ?? Math.max(1, badWeight * usualFavour);
  const bad = sums.bad / badWeight;
  return { bad, total: bad + (sums.total - sums.bad) / goodWeight, favour: goodWeight / badWeight };
}

/** The same if each bad call that arrived, or each good one, stood only for itself: the least that there were. */
export function keptAtLeast(rate: Proportion, { bad, total, favour }: Kept, side: "bad" | "good"): Kept {
  const typical = typicalWeights(rate)[side] ?? 1;
  return side === "bad"
    ? { bad: rate.bad, total: rate.bad + total - bad, favour: favour * typical }
    : { bad, total: bad + rate.total - rate.bad, favour: favour / typical };
}

/** The unsampled calls that would give the same rate as surely. */
export function effective(rate: Proportion, like?: Proportion): Proportion {
  if (rate.total === 0 || !(rate.weighted || like?.weighted)) return rate;
  const [{ bad, total: kept, favour }, share] = [keptOf(rate, like), shareOf(rate)];
  const total = (bad + favour * (kept - bad)) / (1 - share + favour * share);
  return { bad: share * total, total };
}

/** Never 0 or 1, since a few calls cannot show either. */
export function estimate(rate: Proportion): number {
  const { bad, total } = effective(rate);
  return (bad + 0.5) / (total + 1);
}

/** Half a call on each side keeps a rate of 0 or 1 finite. */
function oddsOf({ bad, total }: Proportion): number {
  return (bad + 0.5) / (total - bad + 0.5);
}

export function oddsRatio(one: Proportion, other: Proportion): number {
  return oddsOf(effective(one, other)) / oddsOf(effective(other, one));
}

/** Twice the odds: twice the rate while that is small, and never more than 1. */
export function doubled(rate: number): number {
  return (2 * rate) / (1 + rate);
}
