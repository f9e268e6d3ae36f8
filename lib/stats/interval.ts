import { effective, type Proportion, shareOf } from "./proportion";

const Z = 1.96;

export interface Interval {
  low: number;
  high: number;
}

/** Wilson's 95% interval for one rate at one look. Without runs, it is all of 0 to 1. */
export function intervalOf(rate: Proportion): Interval {
  if (rate.total === 0) return { low: 0, high: 1 };
  const [share, { total }] = [shareOf(rate), effective(rate)];
  const pull = Z ** 2 / total;
  const middle = (share + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return { low: share === 0 ? 0 : middle - reach, high: share === 1 ? 1 : middle + reach };
}
