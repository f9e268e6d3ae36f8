import { isOneOf } from "@/lib/base/values";
import { BAD_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { CAUSE_MARKS, type Outcome } from "@/lib/outcome/names";
import type { TraceFilter } from "./filter";
import { endingsOf } from "./units";

/**
 * A run has the chips and marks of all its spans, also of those that it got past. So one is blamed for a bad ending only
 * if it can lead there. One that is not listed can lead to any.
 */
const LEADS_TO: Partial<Record<Outcome, readonly RunEnding[]>> = {
  truncated: ["truncated"],
  blocked: ["blocked"],
  refusal: ["refusal"],
  empty_response: ["empty_response"],
  stream_cut: ["stream_cut"],
  failed: ["failed"],
  declined_retried: ["refusal", "blocked"],
  step_limit: ["step_limit"],
  invalid_output: ["invalid_output"],
  bad_tool_call: ["step_limit", "failed"],
  tool_loop: ["step_limit"],
  repetition: ["truncated"],
};

type Trouble = Pick<TraceFilter, "ending" | "outcome"> & Partial<Pick<TraceFilter, "cause">>;

/** The endings by which what a filter finds reaches the user. */
export function reachingEndings(filter: Trouble): RunEnding[] {
  const allowed = [
    filter.outcome.flatMap((outcome) => LEADS_TO[outcome] ?? BAD_ENDINGS),
    // Any other cause is on a run only if it decided the ending.
    (filter.cause ?? []).flatMap((cause) => (isOneOf(CAUSE_MARKS, cause) && LEADS_TO[cause]) || BAD_ENDINGS),
    endingsOf(filter),
  ];
  return BAD_ENDINGS.filter((ending) => allowed.every((some) => some.length === 0 || some.includes(ending)));
}

/** What narrows a filter to the runs whose user was left with its trouble. Null when none of them can have been. */
export function reachedUser(filter: Trouble): Pick<TraceFilter, "ending"> | null {
  const endings = reachingEndings(filter);
  if (endings.length === 0) return null;
  return { ending: endings.length === BAD_ENDINGS.length ? ["bad"] : endings };
}
