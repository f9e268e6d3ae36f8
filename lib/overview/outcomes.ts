import { keysWith } from "@/lib/base/tables";
import { UNKNOWN_OUTCOMES } from "@/lib/model/unknown";
import { outcomeBits } from "@/lib/outcome/bits";
import { OUTCOME_INFO, type Outcome } from "@/lib/outcome/names";
import { OUTCOME_TABLE } from "@/lib/outcome/table";

export const BAD_OUTCOMES: Outcome[] = keysWith(OUTCOME_TABLE, "bad");

/** The tallies of calls that have any of these outcomes, as the `outcome` filter finds them. */
export function withOutcome<Row extends { outcomes: number }>(rows: readonly Row[], outcomes: Outcome[]): Row[] {
  const bits = outcomeBits(outcomes);
  return rows.filter((row) => row.outcomes & bits);
}

/** "Truncated", "Blocked or Refusal", "Bad outcomes". */
export function outcomesLabel(outcomes: Outcome[]): string {
  if (outcomeBits(outcomes) === outcomeBits(BAD_OUTCOMES)) return "Bad outcomes";
  if (outcomeBits(outcomes) === outcomeBits(UNKNOWN_OUTCOMES)) return "Not known";
  return outcomes.map((outcome) => OUTCOME_INFO[outcome].label).join(" or ");
}
