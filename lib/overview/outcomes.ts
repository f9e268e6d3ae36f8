import { outcomeBits } from "@/lib/outcome/bits";
import { OUTCOME_LABELS } from "@/lib/outcome/labels";
import { CHIPS, type Outcome } from "@/lib/outcome/names";

/** The call gave no usable answer, and nobody meant it to end so. */
export const BAD_ENDINGS: Outcome[] = [...CHIPS, "failed", "finish_error"];

/** Those with a rate of their own on the overview. */
export const RATED_OUTCOMES: Outcome[] = [...CHIPS, "failed", "not_reported"];

/** The tallies of calls that have any of these outcomes, as the `outcome` filter finds them. */
export function withOutcome<Row extends { outcomes: number }>(rows: readonly Row[], outcomes: Outcome[]): Row[] {
  const bits = outcomeBits(outcomes);
  return rows.filter((row) => row.outcomes & bits);
}

/** "Truncated", "Blocked or Refusal", "Bad endings". */
export function outcomesLabel(outcomes: Outcome[]): string {
  if (outcomeBits(outcomes) === outcomeBits(BAD_ENDINGS)) return "Bad endings";
  return outcomes.map((outcome) => OUTCOME_LABELS[outcome].label).join(" or ");
}
