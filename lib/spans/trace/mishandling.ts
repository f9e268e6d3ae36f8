import { MEANINGS, meaningOf } from "@/lib/outcome/finish-words";
import { MARKS, type MishandlingMark } from "@/lib/outcome/names";
import { type Call, startsAfter } from "./call";
import { findToolsAfterCutoff } from "./cut-tools";
import type { SpanNode } from "./tree";

const RULES: Record<MishandlingMark, string> = {
  tool_after_cutoff: "The call was cut off while writing a tool call, and that tool ran anyway.",
  tool_call_dropped: "The provider said a normal stop while asking for a tool, and no tool or call followed.",
  pause_abandoned: "The turn was paused, and its parent span ended with no further call.",
  declined_retried: "The same prompt was sent to the same model again after it was declined.",
};

function mark({ derived }: Call, name: MishandlingMark, other: string): void {
  if (derived.marks.includes(name)) return;
  derived.marks.push(name);
  derived.marks.sort((a, b) => MARKS.indexOf(a) - MARKS.indexOf(b));
  derived.mishandlings.push({ mark: name, otherSpanId: other });
  const { attribute = "finish_raw", value } = derived.reasons[0] ?? {};
  derived.reasons.push({ subject: name, attribute, ...(value && { value }), rule: RULES[name] });
}

/** A call that is its own trace may go on in another, and one whose parent failed had no chance to. */
function parentThatMovedOn(call: Call, owner: SpanNode | undefined): string | undefined {
  return owner && !owner.span.errored && owner.span.endUs >= call.endUs ? owner.span.spanId : undefined;
}

function askedUnderStop({ derived, toolChoiceForced, finishInDoubt }: Call): boolean {
  const { finish_normalized, finish_raw } = derived.outcome;
  if (finish_normalized !== "tool_calls" || !finish_raw || toolChoiceForced || finishInDoubt) return false;
  // The Responses API says `completed` for every tool call, so no loop can have been misled by it.
  return meaningOf(finish_raw, derived.provider) === MEANINGS.stop && finish_raw.toLowerCase() !== "completed";
}

export function isPaused({ derived: { outcome } }: Call): boolean {
  return outcome.finish_normalized === "other" && meaningOf(outcome.finish_raw ?? "") === MEANINGS.paused;
}

function markUnfollowed(calls: Call[], tools: SpanNode[], ownerOf: (call: Call) => SpanNode | undefined): void {
  const lastCall = calls.at(-1);
  const lastToolStartUs = tools.at(-1)?.span.startUs ?? -1;
  for (const call of calls) {
    if (lastCall && startsAfter(lastCall, call)) continue;
    const parent = parentThatMovedOn(call, ownerOf(call));
    if (!parent) continue;
    if (isPaused(call)) mark(call, "pause_abandoned", parent);
    else if (askedUnderStop(call) && lastToolStartUs < call.startUs) mark(call, "tool_call_dropped", parent);
  }
}

function markRepeats(calls: Call[]): void {
  const declined = new Map<string, Call>();
  for (const call of calls) {
    const { model, chips, span } = call.derived;
    if (!call.promptHash || !model) continue;
    const key = `${call.promptHash} ${model}`;
    const earlier = declined.get(key);
    if (earlier && startsAfter(call, earlier)) {
      mark(earlier, "declined_retried", span.spanId);
      declined.delete(key);
    }
    if (chips.includes("refusal") || chips.includes("blocked")) declined.set(key, call);
  }
}

/** Marks the calls whose ending the application mishandled. Calls and tools come in order of start. */
export function markMishandling(calls: Call[], tools: SpanNode[], ownerOf: (call: Call) => SpanNode | undefined): void {
  for (const [call, tool] of findToolsAfterCutoff(calls, tools)) mark(call, "tool_after_cutoff", tool.span.spanId);
  markUnfollowed(calls, tools, ownerOf);
  markRepeats(calls);
}
