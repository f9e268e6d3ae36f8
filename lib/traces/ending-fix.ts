import { isOneOf } from "@/lib/base/values";
import type { TraceFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import { ENDING_INFO, isBadEnding, RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { type CauseKey, type ErrorKind, type Mark, OUTCOME_INFO, type Outcome } from "@/lib/outcome/names";

export function causeOfOutcome(outcome: Outcome, errorKind?: ErrorKind | null): CauseKey | undefined {
  return outcome === "failed" ? (errorKind ?? undefined) : OUTCOME_INFO[outcome].cause;
}

/** What is known of the span that decided an ending. */
interface Deciding {
  outcomes: readonly Outcome[];
  cause: CauseKey | null;
}

/** The page of fix steps for a run. One that went in circles is not sent to a page about raising its limit. */
export function endingFix(ending: RunEnding, marks: readonly Mark[], deciding: Deciding | null): CauseKey | undefined {
  if (ending === "truncated" && deciding?.outcomes.includes("repetition")) return "repetition";
  if (ending === "step_limit" && marks.includes("tool_loop")) return "tool_loop";
  if (ending === "ended_on_tool") return marks.find((mark) => mark === "tool_call_dropped");
  if (ending === "failed") return deciding?.cause ?? undefined;
  return isBadEnding(ending) || ending === "guardrail" ? causeOfOutcome(ENDING_INFO[ending].drawnAs) : undefined;
}

/** The one page of fix steps that everything in a list leads to, if there is one. */
export function listFix(filter: TraceFilter): CauseKey | null {
  const fixes = new Set(filter.ending.map((name) => (isOneOf(RUN_ENDINGS, name) && endingFix(name, [], null)) || null));
  return soleCause({ ...filter, ending: [] }) ?? (fixes.size === 1 ? ([...fixes][0] ?? null) : null);
}
