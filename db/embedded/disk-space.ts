import { statfs } from "node:fs/promises";

/** Room for the batches under way, and for the write-ahead log of a deletion until a checkpoint frees it. */
const RESERVE_BYTES = 128e6;
const SMALLEST_RESERVE_BYTES = 64e6;
/** Two new segments of the log, which a writer and a checkpoint may make at once, and a step's other writes. */
export const BYTES_TO_DELETE = 40e6;

export interface DiskSpace {
  freeBytes: number;
  /** What ingest leaves free. Postgres stops when it cannot write its log, and then cannot even delete. */
  reserveBytes: number;
  isFull: boolean;
}

export function diskSpace(freeBytes: number, totalBytes: number): DiskSpace {
  const reserveBytes = Math.min(RESERVE_BYTES, Math.max(SMALLEST_RESERVE_BYTES, Math.round(totalBytes / 4)));
  return { freeBytes, reserveBytes, isFull: freeBytes < reserveBytes };
}

/** Null for a file system that does not tell. Postgres never runs as root, so root's own reserve does not count. */
export async function measureDisk(directory: string): Promise<DiskSpace | null> {
  const disk = await statfs(directory).catch(() => null);
  return disk?.blocks ? diskSpace(disk.bavail * disk.bsize, disk.blocks * disk.bsize) : null;
}
