// A week has thousands of cells and hundreds of buckets, and most pairs have no call. So counts are kept as rows, in two
// arrays that a whole history shares, and are spread over the buckets only for the part that is being searched.
// The arrays are narrow, since every 64 MB of them set off a full collection. No figure that is shown comes from them.

/** The rows from `start` up to `end`. A bucket may occur in several. */
export interface SparseCounts {
  buckets: Uint16Array;
  counts: Float32Array;
  start: number;
  end: number;
}

/** One call: the position of its bucket, and what it adds to a count. */
export interface Placed {
  at: number;
  worth: number;
}

export function oneEach(calls: Placed[]): SparseCounts {
  const counts = Float32Array.from(calls, ({ worth }) => worth);
  return { buckets: Uint16Array.from(calls, ({ at }) => at), counts, start: 0, end: calls.length };
}

export const NO_COUNTS: SparseCounts = oneEach([]);

/** Adds up counts so that a bucket has one row. Sums that are made in turn lie side by side, and so are quick to walk. */
export class Merger {
  private readonly totals: Float64Array;
  private readonly buckets: Uint16Array;
  private readonly counts: Float32Array;
  private end = 0;

  /** `all` has whatever will be merged. */
  constructor(all: Iterable<SparseCounts>, bucketCount: number) {
    let rows = 0;
    for (const { start, end } of all) rows += end - start;
    this.totals = new Float64Array(bucketCount);
    this.buckets = new Uint16Array(rows);
    this.counts = new Float32Array(rows);
  }

  /** The sum of the parts from `first` up to `after`. Its rows are in the order in which their buckets were met. */
  merge(parts: SparseCounts[], first = 0, after = parts.length): SparseCounts {
    const { totals, buckets, counts, end: start } = this;
    let end = start;
    for (let index = first; index < after; index++) {
      const part = parts[index] as SparseCounts;
      for (let row = part.start; row < part.end; row++) {
        const at = part.buckets[row] as number;
        // Counts that cancel can give a bucket a second row, which then holds nothing.
        if (totals[at] === 0) buckets[end++] = at;
        (totals[at] as number) += part.counts[row] as number;
      }
    }
    for (let row = start; row < end; row++) {
      counts[row] = totals[buckets[row] as number] as number;
      totals[buckets[row] as number] = 0;
    }
    this.end = end;
    return { buckets, counts, start, end };
  }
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
