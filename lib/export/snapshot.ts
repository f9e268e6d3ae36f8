/** The most traces, and the most calls, that an Export menu holds still. */
export const MOST_IN_SNAPSHOT = 500_000;

export interface ExportSnapshot {
  id: string;
  traces: number;
  calls: number;
}
