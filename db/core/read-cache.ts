import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import type { SeriesTable } from "@/lib/model/series-table";

const MOST_BLOCK_BYTES = 96 * 1024 * 1024;
const BYTES_BESIDE_BLOCK = 400;
const MOST_SERIES = 250_000;
/** What an empty table takes, in series. */
const TABLE_OVERHEAD = 50;
/** Half of the readers' pool. */
const SNAPSHOTS_AT_ONCE = 3;

export interface VersionedBlock {
  version: string;
  block: Float64Array;
}

/** Never the source of a stale answer: each thing in it is used only while its version is the stored one. */
export interface ReadCache {
  blocks: LRUCache<string, VersionedBlock>;
  /** By project. */
  series: LRUCache<number, { version: string; table: SeriesTable }>;
  /** Runs a read of the counts when its turn comes. */
  inTurn: LimitFunction;
  /** Runs one large load of blocks at a time, so that the next finds them in memory. */
  loadInTurn: LimitFunction;
}

export function createReadCache(): ReadCache {
  return {
    blocks: new LRUCache({
      maxSize: MOST_BLOCK_BYTES,
      sizeCalculation: ({ block }) => block.byteLength + BYTES_BESIDE_BLOCK,
    }),
    series: new LRUCache({ maxSize: MOST_SERIES, sizeCalculation: ({ table }) => table.rows.length + TABLE_OVERHEAD }),
    inTurn: pLimit(SNAPSHOTS_AT_ONCE),
    loadInTurn: pLimit(1),
  };
}
