import { sumOf } from "./lists";

/** Of `total` calls or spans, `bad` ended in the way asked about. Weighted counts need not be whole. */
export interface Proportion {
  bad: number;
  total: number;
}

export function sumProportions(parts: readonly Proportion[]): Proportion {
  return { bad: sumOf(parts, ({ bad }) => bad), total: sumOf(parts, ({ total }) => total) };
}

export function remainder(whole: Proportion, part: Proportion): Proportion {
  return { bad: whole.bad - part.bad, total: whole.total - part.total };
}

export function shareOf({ bad, total }: Proportion): number {
  return total > 0 ? bad / total : 0;
}

/** Never 0 or 1, since a few calls cannot show either. */
export function estimate({ bad, total }: Proportion): number {
  return (bad + 0.5) / (total + 1);
}

/** Half a call on each side keeps a rate of 0 or 1 finite. */
function oddsOf({ bad, total }: Proportion): number {
  return (bad + 0.5) / (total - bad + 0.5);
}

export function oddsRatio(one: Proportion, other: Proportion): number {
  return oddsOf(one) / oddsOf(other);
}

/** Twice the odds: twice the rate while that is small, and never more than 1. */
export function doubled(rate: number): number {
  return (2 * rate) / (1 + rate);
}
