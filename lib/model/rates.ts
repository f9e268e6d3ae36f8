import { fromKeys, keysWith } from "@/lib/base/tables";
import { outcomesOf } from "@/lib/outcome/bits";
import { OUTCOME_INFO, OUTCOMES, type Outcome } from "@/lib/outcome/names";
import { OUTCOME_TABLE } from "@/lib/outcome/table";
import { sumOf } from "@/lib/stats/lists";
import { type Counted, weightOf } from "@/lib/stats/weights";

/** Those with a rate of their own: the calls with that outcome over all calls. */
export const RATED_OUTCOMES: readonly Outcome[] = keysWith(OUTCOME_TABLE, "rate");
export type RateName = Extract<(typeof OUTCOME_TABLE)[Outcome], { rate: string }>["rate"];
export const RATE_OUTCOMES = Object.fromEntries(
  RATED_OUTCOMES.map((outcome) => [OUTCOME_INFO[outcome].rate, outcome]),
) as Record<RateName, Outcome>;
export const RATE_NAMES = Object.keys(RATE_OUTCOMES) as RateName[];

export type OutcomeCounts = Record<Outcome, number>;

export function countOutcomes(tallies: readonly { outcomes: number; count: number }[]): OutcomeCounts {
  const counts = fromKeys(OUTCOMES, () => 0);
  for (const { outcomes, count } of tallies) for (const outcome of outcomesOf(outcomes)) counts[outcome] += count;
  return counts;
}

export function totalOf(tallies: readonly { count: number }[]): number {
  return tallies.reduce((total, { count }) => total + count, 0);
}

/** How many calls there were before any sampling, in all and by outcome. These need not be whole. */
export function estimateOutcomes(tallies: readonly (Counted & { outcomes: number })[]): {
  calls: number;
  counts: OutcomeCounts;
} {
  const weighted = tallies.map((tally) => ({ outcomes: tally.outcomes, count: weightOf(tally) }));
  return { calls: sumOf(tallies, weightOf), counts: countOutcomes(weighted) };
}

/** Null without calls: no traffic is not a healthy rate. */
export function ratesOf(counts: OutcomeCounts, calls: number): Record<RateName, number | null> {
  return fromKeys(RATE_NAMES, (name) => (calls > 0 ? counts[RATE_OUTCOMES[name]] / calls : null));
}

/** From this share of unreported endings, a rate may be far too low. */
const MANY_UNREPORTED = 0.05;

export function manyUnreported(notReported: number, calls: number): boolean {
  return calls > 0 && notReported / calls >= MANY_UNREPORTED;
}
