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
