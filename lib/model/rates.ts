import { outcomesOf } from "@/lib/outcome/bits";
import { OUTCOMES, type Outcome } from "@/lib/outcome/names";

/** Each rate is the calls with this outcome over all calls. */
export const RATE_OUTCOMES = {
  truncated_rate: "truncated",
  blocked_rate: "blocked",
  empty_response_rate: "empty_response",
  refusal_rate: "refusal",
  stream_cut_rate: "stream_cut",
  error_rate: "failed",
  not_reported_rate: "not_reported",
} as const satisfies Record<string, Outcome>;

export type RateName = keyof typeof RATE_OUTCOMES;
export type OutcomeCounts = Record<Outcome, number>;

export function countOutcomes(tallies: readonly { outcomes: number; count: number }[]): OutcomeCounts {
  const counts = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as OutcomeCounts;
  for (const { outcomes, count } of tallies) for (const outcome of outcomesOf(outcomes)) counts[outcome] += count;
  return counts;
}

export function totalOf(tallies: readonly { count: number }[]): number {
  return tallies.reduce((total, { count }) => total + count, 0);
}

/** Null without calls: no traffic is not a healthy rate. */
export function ratesOf(counts: OutcomeCounts, calls: number): Record<RateName, number | null> {
  const rates = Object.entries(RATE_OUTCOMES).map(([name, outcome]) => [
    name,
    calls > 0 ? counts[outcome] / calls : null,
  ]);
  return Object.fromEntries(rates);
}

/** From this share of unreported endings, a rate may be far too low. */
const MANY_UNREPORTED = 0.05;

export function manyUnreported(notReported: number, calls: number): boolean {
  return calls > 0 && notReported / calls >= MANY_UNREPORTED;
}
