export const MAX_COUNTED_ARRIVALS = 1000;

/** What a project has received so far. */
export interface Arrivals {
  hasCalls: boolean;
  /** Counted up to one more than MAX_COUNTED_ARRIVALS. */
  traces: number;
  /** When the oldest of the counted traces began. */
  since: string | null;
  newest: { traceId: string; name: string; service: string | null }[];
  /** Why spans or requests were lately not taken, newest first. Backticks mark code. */
  turnedAway: { sentence: string; lastSeen: string }[];
}
