import type { Rate } from "./source";

export function noCalls(): Rate {
  return { bad: 0, calls: 0 };
}

export function sumOf<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += measure(item);
  return sum;
}

export function bestOf<Item>(items: Iterable<Item>, measure: (item: Item) => number): Item | undefined {
  let [best, most]: [Item | undefined, number] = [undefined, Number.NEGATIVE_INFINITY];
  for (const item of items) {
    const value = measure(item);
    if (value > most) [best, most] = [item, value];
  }
  return best;
}

/** In order of first appearance. */
export function groupsOf<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** How many of some ascending values are below a limit. */
export function countBelow(sorted: readonly number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function shareOf({ bad, calls }: Rate): number {
  return calls > 0 ? bad / calls : 0;
}

/** Half a call on each side keeps a rate of 0 or 1 finite. */
function oddsOf({ bad, calls }: Rate): number {
  return (bad + 0.5) / (calls - bad + 0.5);
}

export function oddsRatio(one: Rate, other: Rate): number {
  return oddsOf(one) / oddsOf(other);
}

function logLikelihood(bad: number, calls: number): number {
  const good = calls - bad;
  return (bad > 0 ? bad * Math.log(bad / calls) : 0) + (good > 0 ? good * Math.log(good / calls) : 0);
}

/**
 * The evidence that `one` has the higher rate: the log-likelihood ratio of two rates against a shared one.
 * It is about half the square of a z-score, and 0 when `one` is not higher.
 */
export function evidenceOfHigher(one: Rate, other: Rate): number {
  if (one.bad * other.calls <= other.bad * one.calls) return 0;
  const shared = logLikelihood(one.bad + other.bad, one.calls + other.calls);
  return logLikelihood(one.bad, one.calls) + logLikelihood(other.bad, other.calls) - shared;
}

/** Empty without values. */
export function quantilesOf(values: readonly { value: number; weight: number }[], shares: readonly number[]): number[] {
  const sorted = values.toSorted((one, other) => one.value - other.value);
  let total = 0;
  const reached = sorted.map(({ weight }) => {
    total += weight;
    return total;
  });
  return shares.flatMap((share) => sorted[countBelow(reached, share * total)]?.value ?? []);
}
