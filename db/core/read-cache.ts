import { LRUCache } from "lru-cache";
import type { FacetValues } from "@/lib/model/facets";

const MOST_BLOCK_BYTES = 64 * 1024 * 1024;
const BYTES_BESIDE_BLOCK = 300;
const MOST_SERIES = 50_000;

export interface VersionedBlock {
  version: string;
  block: Float64Array;
}

/** Never the source of a stale answer: a series cannot change, and a block is used only while its version is the stored one. */
export interface ReadCache {
  blocks: LRUCache<string, VersionedBlock>;
  series: LRUCache<number, FacetValues>;
}

export function createReadCache(): ReadCache {
  return {
    blocks: new LRUCache({
      maxSize: MOST_BLOCK_BYTES,
      sizeCalculation: ({ block }) => block.byteLength + BYTES_BESIDE_BLOCK,
    }),
    series: new LRUCache({ max: MOST_SERIES }),
  };
}
