import { MISHANDLING_MARKS } from "@/lib/outcome/names";
import { outcomeBits } from "@/lib/traces/outcome-bits";

/** Constant SQL for the rows of `issue_changes` that some changes to the entry counts amount to. */
export function issueChangesOf(countChanges: string): string {
  return `
    select c.series_id, min(c.bucket), max(c.bucket), bool_or(c.entries < 0)
    from ${countChanges} c join series s on s.id = c.series_id
    where s.cause <> 'cancelled' or (s.outcomes & ${outcomeBits(MISHANDLING_MARKS)}) <> 0
    group by c.series_id`;
}
