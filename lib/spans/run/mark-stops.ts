import { MARKS } from "@/lib/outcome/names";
import { SIGNALS, type Signal } from "@/lib/outcome/signals";
import type { Step } from "./steps";

const CAUSES = { step_limit: "step_limit", invalid_output: "invalid_output", guardrail: "guardrail_blocked" } as const;
type StopMark = keyof typeof CAUSES;

export function isStopMark(name: string): name is StopMark {
  return name in CAUSES;
}

export function markStop(
  { derived }: Step,
  mark: StopMark,
  attribute: string,
  value: string | undefined,
  rule: string,
): void {
  if (derived.marks.includes(mark)) return;
  derived.marks = [...derived.marks, mark].sort((a, b) => MARKS.indexOf(a) - MARKS.indexOf(b));
  derived.reasons = [...derived.reasons, { subject: mark, attribute, ...(value && { value }), rule }];
  if (!derived.cause || derived.cause === "unknown") derived.cause = CAUSES[mark];
  if (mark === "guardrail") derived.outcome = { ...derived.outcome, blocked: true, block_source: "zespan_guardrail" };
}

export function markSignal(step: Step, signal: Signal): void {
  const { means, why } = SIGNALS[signal];
  if (isStopMark(means)) markStop(step, means, step.node.span.errored ? "exception" : "output", signal, why);
}

/** The call whose answer a span that ended at this time was working on. */
function latestCall(calls: Step[], endUs: number): Step | undefined {
  let [low, high] = [0, calls.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((calls[middle]?.node.span.startUs ?? 0) < endUs) low = middle + 1;
    else high = middle;
  }
  return calls[low - 1];
}

function stopMarkOf({ node: { facts }, derived }: Step): StopMark | undefined {
  if (derived.role === "guardrail" && derived.marks.includes("guardrail")) return "guardrail";
  const record = facts.signal && SIGNALS[facts.signal];
  return record && !record.vague && isStopMark(record.means) ? record.means : undefined;
}

/** Marks each stop, also one that the run got past. An error shows on every span that it left, so only the innermost is marked. */
export function markStops(steps: Step[]): void {
  const stops = steps.filter(stopMarkOf).sort((a, b) => b.depth - a.depth);
  if (stops.length === 0) return;
  const calls = steps.filter(({ derived }) => derived.role === "call");
  const heldBelow: Record<StopMark, Set<Step>> = {
    step_limit: new Set(),
    invalid_output: new Set(),
    guardrail: new Set(),
  };
  for (const step of stops) {
    const mark = stopMarkOf(step);
    if (!mark || heldBelow[mark].has(step)) continue;
    for (let above = step.parent; above && !heldBelow[mark].has(above); above = above.parent)
      heldBelow[mark].add(above);
    const isExplained = mark === "invalid_output" && latestCall(calls, step.node.span.endUs)?.derived.chips.length;
    if (step.node.facts.signal && !isExplained) markSignal(step, step.node.facts.signal);
  }
}
