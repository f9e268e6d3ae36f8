// An abort or a time-out is an error in every span that it leaves, so only the whole run shows what each error was.
import { SIGNALS } from "@/lib/outcome/signals";
import type { Verdict } from "./attempts";
import { endedTogether, type Step, wasCancelled } from "./steps";

const MARK_OF = { timeout: "failed", cancelled: "cancelled" } as const;

function markAs({ derived }: Step, kind: keyof typeof MARK_OF, rule: string): void {
  const mark = MARK_OF[kind];
  derived.outcome = { ...derived.outcome, error_kind: kind };
  derived.cause = kind;
  derived.marks = [mark, ...derived.marks.filter((other) => other !== "failed")];
  derived.reasons = [
    { subject: mark, attribute: "exception", rule },
    ...derived.reasons.filter(({ subject }) => subject !== "failed"),
  ];
}

/** A framework wraps the abort in an error of its own, or the caller gave a reason that reads like any error. */
function clearAbortedTools(steps: Step[], stop: Step): void {
  const seen = new Set<Step>();
  for (const aborted of steps.filter((step) => wasCancelled(step) && endedTogether(step, stop))) {
    for (let above = aborted.parent; above && !seen.has(above); above = above.parent) {
      seen.add(above);
      if (above.derived.cause === "tool_error" && endedTogether(above, stop))
        markAs(above, "cancelled", "The caller aborted the run, and with it the work inside this tool.");
    }
  }
}

export function markAborts({ ending, step, signal }: Verdict, steps: Step[]): void {
  if (ending === "cancelled") clearAbortedTools(steps, step);
  else if (signal === "timed_out" && !step.derived.cause) markAs(step, "timeout", SIGNALS.timed_out.why);
}
