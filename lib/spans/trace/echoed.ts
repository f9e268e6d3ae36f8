import { type SpanPlace, sawWholeEnding } from "../facts";
import { isProxy, liteLlm } from "../senders/litellm";
import type { Request } from "./requests";
import type { SpanNode } from "./tree";

/** A note on one span does not speak for a caller's span that came later, nor for a call that our Python SDK nested
 * under a neighbour of its own LangChain span. */
function speaksFor({ facts: echo }: SpanNode, { members }: Request): boolean {
  if (isProxy(echo)) return members.every(({ facts }) => facts.sender === liteLlm.key);
  return !members.some(
    ({ facts }) => facts.kind === "call" && facts.responseId !== echo.responseId && sawWholeEnding(facts),
  );
}

/** Where another trace counts each request. A proxy's earlier tries go with their last. */
export function echoedRequests(requests: Map<SpanNode, Request>): Map<Request, SpanPlace> {
  const byServed = new Map<string | null, SpanPlace>();
  for (const { facts, span, countedIn } of requests.keys())
    if (countedIn && isProxy(facts) && !facts.error) byServed.set(span.parentSpanId, countedIn);
  const echoed = new Map<Request, SpanPlace>();
  for (const [node, request] of requests) {
    const isFailedTry = isProxy(node.facts) && node.facts.error;
    const place = node.countedIn ?? (isFailedTry && byServed.get(node.span.parentSpanId));
    if (place && speaksFor(node, request)) echoed.set(request, place);
  }
  return echoed;
}
