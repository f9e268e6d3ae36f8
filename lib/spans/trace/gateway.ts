// LiteLLM writes a span for each try at a request. The caller's span is joined to the last, and began before them all.
import type { SpanFacts } from "../facts";
import { isProxy, liteLlm } from "../senders/litellm";
import type { Call } from "./call";
import { endedWell } from "./impact";
import type { Request } from "./requests";
import type { SpanNode } from "./tree";

interface Try {
  call: Call;
  /** LiteLLM's span of it. */
  seen: SpanNode;
}

/** Outside the proxy, only the prompt tells a try from a call beside it. */
function isTry(facts: SpanFacts): boolean {
  return isProxy(facts) || (facts.kind === "call" && facts.sender === liteLlm.key && facts.promptHash !== undefined);
}

/** A stream's span is dated from the start of the request, like the caller's. */
function cameBefore({ call, seen }: Try, last: Try): boolean {
  if (call.outermost !== seen || !seen.facts.error || last.call.outermost.span.startUs > seen.span.startUs)
    return false;
  return last.call.outermost !== last.seen || (last.seen.facts.streaming === true && last.seen.parent === seen.parent);
}

/** Sets aside the failed tries that the caller never saw, so that none is taken for the last word. */
export function markEarlierTries(calls: Call[], requests: Map<SpanNode, Request>): void {
  if (!calls.some(({ derived }) => derived.cause && derived.sender === liteLlm.key)) return;
  const tries = calls.flatMap((call): Try | [] => {
    const seen = requests.get(call.outermost)?.members.find(({ facts }) => isTry(facts));
    return seen ? { call, seen } : [];
  });
  const lastByPrompt = new Map<string | undefined, Try>();
  for (const one of tries.sort((a, b) => b.seen.span.endUs - a.seen.span.endUs)) {
    const last = lastByPrompt.get(one.seen.facts.promptHash);
    if (!last || !cameBefore(one, last)) {
      lastByPrompt.set(one.seen.facts.promptHash, one);
      continue;
    }
    const { derived } = one.call;
    derived.isAside = true;
    derived.retriedBy = last.call.derived.span.spanId;
    if (derived.impact && endedWell(last.call)) derived.impact = "repaired";
  }
}
