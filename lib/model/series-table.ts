import { LRUCache } from "lru-cache";
import type { Series } from "./entries";

export interface StoredSeries extends Series {
  id: number;
}

/** Something that is worked out once for each series, and serves every later query. */
export interface SeriesDigest {
  /** Is given the series in order, so the nth call is about position n. */
  add(series: StoredSeries): void;
}

const MOST_DIGESTS = 48;

/**
 * The series of one project that its counts have named so far. Blocks of counts refer to them by position, so adding up
 * a week takes no look-up by id, and a filter is applied once for each series. It only grows.
 */
export class SeriesTable {
  /** Positions mean nothing in another table. */
  readonly identity: string = crypto.randomUUID();
  readonly rows: StoredSeries[] = [];
  private readonly positions = new Map<number, number>();
  private readonly texts = new Map<string, string>();
  private readonly digests = new LRUCache<string, { digest: SeriesDigest; added: number }>({ max: MOST_DIGESTS });

  positionOf(id: number): number | undefined {
    return this.positions.get(id);
  }

  add(series: StoredSeries): void {
    if (this.positions.has(series.id)) return;
    const values = series as unknown as Record<string, unknown>;
    // Thousands of series have the same few names.
    for (const column in values) {
      const value = values[column];
      if (typeof value !== "string") continue;
      const known = this.texts.get(value);
      if (known === undefined) this.texts.set(value, value);
      else values[column] = known;
    }
    this.positions.set(series.id, this.rows.push(series) - 1);
  }

  /** Gives a function that brings the digest of that name up to date with the table, and returns it. */
  digest<Digest extends SeriesDigest>(name: string, create: () => Digest): () => Digest {
    const kept = this.digests.get(name) ?? { digest: create(), added: 0 };
    this.digests.set(name, kept);
    return () => {
      while (kept.added < this.rows.length) kept.digest.add(this.rows[kept.added++] as StoredSeries);
      return kept.digest as Digest;
    };
  }
}

/** The array itself if it is long enough, or else a longer copy. */
export function withRoom<List extends Float64Array | Float32Array | Int32Array | Int8Array>(
  list: List,
  length: number,
): List {
  if (list.length >= length) return list;
  const longer = new (list.constructor as new (length: number) => List)(Math.max(length, list.length * 2));
  longer.set(list);
  return longer;
}
