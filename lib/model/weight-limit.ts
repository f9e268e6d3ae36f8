export const MOST_EXACT_WEIGHTS = 32;
const ROUND_STEPS = [1, 2, 3, 5, 7, 10];

/** The round weights on either side. Both are the weight itself where it is round. */
function roundAround(weight: number): [number, number] {
  const steps = ROUND_STEPS.map((step) => step * 10 ** Math.floor(Math.log10(weight)));
  return [steps.findLast((step) => step <= weight) ?? weight, steps.find((step) => step >= weight) ?? weight];
}

/** From 0 to 1, evenly also over times that are evenly spaced. */
function chanceAt(ms: number): number {
  const mixed = Math.imul(ms ^ (ms >>> 16), 0x45d9f3b);
  return (Math.imul(mixed ^ (mixed >>> 16), 0x45d9f3b) >>> 0) / 2 ** 32;
}

/**
 * Each weight makes series of its own, and an adaptive sampler has no end of them. Past a project's allowance, a new
 * one goes up or down to a round weight, with the odds that keep the sums right.
 */
export class WeightLimit {
  private readonly exact: Set<number>;

  constructor(known: number[]) {
    this.exact = new Set(known.filter((weight) => roundAround(weight)[0] !== weight));
  }

  /** The start throws the dice, so that a span which is derived again keeps its weight. Null is a weight of 1. */
  apply(weight: number, startMs: number): number | null {
    if (this.exact.has(weight)) return weight;
    const [below, above] = roundAround(weight);
    if (below === above) return weight;
    if (this.exact.size < MOST_EXACT_WEIGHTS) {
      this.exact.add(weight);
      return weight;
    }
    const rounded = chanceAt(startMs) < (weight - below) / (above - below) ? above : below;
    return rounded === 1 ? null : rounded;
  }
}
