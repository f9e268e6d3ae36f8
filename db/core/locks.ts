/** Advisory lock keys. Copies of different versions may share a database, so a key never changes. */
export const LOCKS = {
  migrations: 4_318_001,
  partitions: 4_318_002,
  counts: 4_318_003,
  /** Shared by backups. While one runs, retention drops no partition. */
  backup: 4_318_050,
  /** Shared by runs of retention, and taken alone to lift a project's. */
  retention: 4_318_051,
  issues: 4_318_190,
  /** With a project's id as the second key. */
  alerts: 4_318_010,
  reclassify: 4_318_060,
  /** With a project's id as the second key. Shared by batches, and taken alone to delete series and resources. */
  catalog: 4_318_011,
  firstAdmin: 4_318_040,
} as const;
