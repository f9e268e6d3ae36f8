// A week has thousands of cells and hundreds of buckets, and most pairs have no call. So counts are kept as rows, in two
// arrays that a whole history shares, and are spread over the buckets only for the part that is being searched.

/** The rows from `start` up to `end`. A bucket may occur in several. */
export interface SparseCounts {
  buckets: Int32Array;
  counts: Float64Array;
  start: number;
  end: number;
}

/** One call: the position of its bucket, and what it adds to a count. */
export interface Placed {
  at: number;
  worth: number;
}

export function oneEach(calls: Placed[]): SparseCounts {
  const counts = Float64Array.from(calls, ({ worth }) => worth);
  return { buckets: Int32Array.from(calls, ({ at }) => at), counts, start: 0, end: calls.length };
}

export function addCounts(totals: Float64Array, { buckets, counts, start, end }: SparseCounts): void {
  for (let row = start; row < end; row++) (totals[buckets[row] as number] as number) += counts[row] as number;
}

/** Adds a share of the counts before a bucket. */
export function addEarlier(totals: Float64Array, from: SparseCounts, until: number, weight: number): void {
  const { buckets, counts, start, end } = from;
  for (let row = start; row < end; row++) {
    const at = buckets[row] as number;
    if (at < until) (totals[at] as number) += weight * (counts[row] as number);
  }
}

/** In the buckets from one position up to another. */
export function callsBetween({ buckets, counts, start, end }: SparseCounts, from: number, to: number): number {
  let calls = 0;
  for (let row = start; row < end; row++) {
    const at = buckets[row] as number;
    if (at >= from && at < to) calls += counts[row] as number;
  }
  return calls;
}

export function totalBetween(all: SparseCounts[], from: number, to: number): number {
  let calls = 0;
  for (const one of all) calls += callsBetween(one, from, to);
  return calls;
}
