import { sumOf } from "./lists";

/** Some calls or runs that arrived. The other two are set only where a sampler let some of them stand for more. */
export interface Counted {
  count: number;
  /** The sum of their weights: an estimate of how many there were before sampling. */
  weighted?: number;
  /** The sum of the weights' squares, which says how sure that estimate is. */
  squares?: number;
}

export function countedAt(weight: number | null | undefined, count: number): Counted {
  return weight && weight > 1 ? { count, weighted: count * weight, squares: count * weight ** 2 } : { count };
}

export function weightOf({ count, weighted }: Counted): number {
  return weighted ?? count;
}

export function squaresOf({ count, squares }: Counted): number {
  return squares ?? count;
}

export function isSampled(rows: readonly Counted[]): boolean {
  return rows.some(({ weighted }) => weighted !== undefined);
}

export function addCounted(sum: Counted, more: Counted): void {
  if (sum.weighted !== undefined || more.weighted !== undefined) {
    [sum.weighted, sum.squares] = [weightOf(sum) + weightOf(more), squaresOf(sum) + squaresOf(more)];
  }
  sum.count += more.count;
}

export function sumCounted(rows: readonly Counted[]): Counted {
  const sum = { count: 0 };
  for (const row of rows) addCounted(sum, row);
  return sum;
}

/** A call or a run, which stands for more than itself where it was sampled. */
export interface Weighed {
  weight?: number;
}

export function weightOfAll(items: readonly Weighed[]): number {
  return sumOf(items, ({ weight = 1 }) => weight);
}
