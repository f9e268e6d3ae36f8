import { MEANINGS, meaningOf } from "@/lib/outcome/finish-words";
import { MARKS, type MishandlingMark } from "@/lib/outcome/names";
import { lastwordSdk } from "../senders/lastword-sdk";
import { type Call, gaveFinalResult, outlives, ranAfter, startsAfter } from "./call";
import { findToolsAfterCutoff } from "./cut-tools";
import type { SpanNode } from "./tree";

const RULES: Record<MishandlingMark, string> = {
  tool_after_cutoff: "The call was truncated while writing a tool call, and that tool ran anyway.",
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
  return owner && !owner.span.errored && outlives(owner, call) ? owner.span.spanId : undefined;
}

function askedUnderStop({ derived, toolChoiceForced, finishInDoubt, finishTranslated }: Call): boolean {
  const { finish_normalized, finish_raw } = derived.outcome;
  if (finish_normalized !== "tool_calls" || !finish_raw || toolChoiceForced || finishInDoubt) return false;
  if (gaveFinalResult(derived)) return false;
  // No loop is misled by a word that it never saw, nor by `completed`, which the Responses API says for every tool call.
  if (finishTranslated || finish_raw.toLowerCase() === "completed") return false;
  return meaningOf(finish_raw, derived.provider) === MEANINGS.stop;
}

export function isPaused({ derived: { outcome } }: Call): boolean {
  return outcome.finish_normalized === "other" && meaningOf(outcome.finish_raw ?? "") === MEANINGS.paused;
}

function markUnfollowed(calls: Call[], tools: SpanNode[], ownerOf: (call: Call) => SpanNode | undefined): void {
  const lastCall = calls.at(-1);
  const lastTool = tools.at(-1);
  for (const call of calls) {
    if (lastCall && startsAfter(lastCall, call)) continue;
    const parent = parentThatMovedOn(call, ownerOf(call));
    if (!parent) continue;
    if (isPaused(call)) mark(call, "pause_abandoned", parent);
    else if (askedUnderStop(call) && !(lastTool && ranAfter(lastTool, call))) mark(call, "tool_call_dropped", parent);
  }
}

/** A recorded prompt can be clipped or lack a part. One model counts one request the same way every time. */
function countsDiffer({ derived: a }: Call, { derived: b }: Call): boolean {
  // Our SDK hashes the request itself, and the provider's own tools make the count vary.
  if (a.sender === lastwordSdk.key) return false;
  return Boolean(a.usage.input && b.usage.input) && a.usage.input !== b.usage.input;
}

function markRepeats(calls: Call[]): void {
  const declined = new Map<string, Call>();
  for (const call of calls) {
    const { provider, model, chips, span } = call.derived;
    if (!call.promptHash || !model) continue;
    // Azure and OpenAI serve the same model behind different filters, so going from one to the other is a fallback.
    const key = `${call.promptHash} ${provider} ${model}`;
    const earlier = declined.get(key);
    if (earlier && startsAfter(call, earlier) && !countsDiffer(earlier, call)) {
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
