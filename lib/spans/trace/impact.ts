import { groupBy } from "@/lib/base/group-by";
import { providerOfModel } from "../providers";
import type { DerivedSpan } from "../types";
import { type Call, startsAfter } from "./call";
import { isPaused } from "./mishandling";
import type { SpanNode } from "./tree";

/** Another model counts the same prompt a little differently. */
const TOKENIZER_SPREAD = 0.15;

export function endedWell({ derived }: Call): boolean {
  if (derived.cause || derived.marks.includes("likely_truncated") || derived.marks.includes("not_reported"))
    return false;
  return derived.outcome.finish_normalized !== "unknown";
}

function hasSameInputSize({ derived: bad }: Call, { derived: next }: Call): boolean {
  const [before, after] = [bad.usage.input, next.usage.input];
  if (!before || !after) return false;
  return Math.abs(before - after) <= (bad.model === next.model ? 0 : before * TOKENIZER_SPREAD);
}

/** These senders record the prompt in each provider's own shape, so a fallback changes its hash. */
const NATIVE_PROMPTS = new Set<unknown>(["openinference", "langfuse", "lastword-sdk"]);

/** Our SDKs hash the prompt without the model. A cloud that serves several makers takes each one's own shape. */
function haveSameShape(a: DerivedSpan, b: DerivedSpan): boolean {
  if (a.sender !== "lastword-sdk" || a.provider !== b.provider || a.provider === "bedrock") return false;
  if (a.span.facts.responsesApi !== b.span.facts.responsesApi) return false;
  return a.provider !== undefined && providerOfModel(a.model) === providerOfModel(b.model);
}

function areComparable(bad: Call, next: Call): boolean {
  const [a, b] = [bad.derived, next.derived];
  if (!bad.promptHash || !next.promptHash || a.sender !== b.sender) return false;
  return a.model === b.model || !NATIVE_PROMPTS.has(a.sender) || haveSameShape(a, b);
}

/** Whether the very next call under the same parent tried the same job again, or went on to another. */
function isSecondTry(bad: Call, next: Call): boolean {
  const [a, b] = [bad.derived, next.derived];
  if (a.dimensions.operation !== b.dimensions.operation) return false;
  if (isPaused(bad)) return a.model === b.model;
  // The only way to try an overlong prompt again is to change it.
  if (a.cause === "context_length") return true;
  if (areComparable(bad, next)) return bad.promptHash === next.promptHash;
  // After a failure there is no answer to go on with. After a bad answer there is, so the sizes must agree.
  if (a.outcome.error_kind || !a.usage.input) return a.cause !== "cancelled" && a.outcome.finish_normalized === "error";
  return hasSameInputSize(bad, next);
}

/** Pairs each call with the next under the same parent, where calls ran one at a time with no tool between them. */
function successors(calls: Call[], tools: SpanNode[], scopeOf: (call: Call) => unknown): Map<Call, Call> {
  const toolsBefore = new Map<Call, number>();
  const scopes = groupBy(calls, scopeOf);
  let count = 0;
  for (const call of calls) {
    while ((tools[count]?.span.startUs ?? Number.POSITIVE_INFINITY) < call.startUs) count++;
    toolsBefore.set(call, count);
  }
  const pairs = new Map<Call, Call>();
  for (const siblings of scopes.values()) {
    siblings.forEach((call, index) => {
      const [previous, next] = [siblings[index - 1], siblings[index + 1]];
      if (!next || !startsAfter(next, call) || (previous && !startsAfter(call, previous))) return;
      if (isPaused(call) || toolsBefore.get(call) === toolsBefore.get(next)) pairs.set(call, next);
    });
  }
  return pairs;
}

/** Pairs the bad calls that have no retry yet with later calls of the same prompt, one to one. */
function pairRepeats(calls: Call[]): void {
  const taken = new Set(calls.map(({ derived }) => derived.retriedBy));
  for (const [hash, same] of groupBy(calls, ({ promptHash }) => promptHash)) {
    if (!hash) continue;
    const waiting = same
      .filter(({ derived }) => derived.impact && !derived.retriedBy)
      .sort((a, b) => b.endUs - a.endUs);
    for (const call of same) {
      const [first, { spanId }] = [waiting.at(-1), call.derived.span];
      if (!first || taken.has(spanId) || !startsAfter(call, first)) continue;
      first.derived.retriedBy = spanId;
      waiting.pop();
    }
  }
}

/**
 * Says of each bad call which call tried it again, and whether a retry or fallback ended well afterwards. Calls and
 * tools come in order of start.
 */
export function judgeImpact(calls: Call[], tools: SpanNode[], scopeOf: (call: Call) => unknown): void {
  if (!calls.some((call) => call.derived.cause)) return;
  const nextOf = successors(calls, tools, scopeOf);
  const lastGoodByPrompt = new Map<string, Call>();
  for (const call of calls.toReversed()) {
    const same = call.promptHash ? lastGoodByPrompt.get(call.promptHash) : undefined;
    if (call.promptHash && !same && endedWell(call)) lastGoodByPrompt.set(call.promptHash, call);
    // A user who pressed Stop was not let down.
    if (!call.derived.cause || call.derived.cause === "cancelled") continue;
    const next = nextOf.get(call);
    const retry = next && isSecondTry(call, next) ? next : undefined;
    if (retry) call.derived.retriedBy = retry.derived.span.spanId;
    const worked = retry && (endedWell(retry) || retry.derived.impact === "repaired");
    call.derived.impact = worked || (same && startsAfter(same, call)) ? "repaired" : "final";
  }
  pairRepeats(calls);
}
