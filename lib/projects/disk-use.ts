export const DISK_PARTS = ["spans", "lists", "counts", "other"] as const;
export type DiskPart = (typeof DISK_PARTS)[number];

/** Tables with their indexes. Postgres's write-ahead log comes on top. */
export interface DiskUse {
  bytes: number;
  parts: Record<DiskPart, number>;
  /** Projects share tables, so each is given its share by number of traces. */
  projects: { slug: string; name: string; traces: number; estimated_bytes: number }[];
}
