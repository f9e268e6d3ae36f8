import { langfuse } from "../senders/langfuse";
import { lastwordSdk } from "../senders/lastword-sdk";
import { addTo } from "./join-logs";
import type { SpanNode } from "./tree";

/** Two wrappers around one call start and end in one turn of the event loop, give or take a pause. */
const SAME_MOMENT_US = 50_000;

function sawTheSameCall({ span: a, facts: first }: SpanNode, { span: b, facts: second }: SpanNode): boolean {
  const [input, otherInput] = [first.usage?.input, second.usage?.input];
  if (input && otherInput && input !== otherInput) return false;
  const overlap = a.startUs < b.endUs && b.startUs < a.endUs;
  return overlap && Math.abs(a.startUs - b.startUs) <= SAME_MOMENT_US && Math.abs(a.endUs - b.endUs) <= SAME_MOMENT_US;
}

/**
 * Langfuse's wrapper neither makes its span current nor records the response id. Around a client that our SDK wraps too,
 * the two spans are siblings that only their times and counts connect: Langfuse names the model as the response does,
 * which may be another name. Gives each such span with the SDK's.
 */
export function pairSideBySide(nodes: SpanNode[]): [other: SpanNode, own: SpanNode][] {
  if (!nodes.some(({ facts }) => facts.sender === langfuse.key)) return [];
  const [own, others] = [new Map<string, SpanNode[]>(), new Map<string, SpanNode[]>()];
  for (const node of nodes.toSorted((a, b) => a.span.endUs - b.span.endUs)) {
    const { kind, sender } = node.facts;
    const side = sender === lastwordSdk.key ? own : sender === langfuse.key ? others : undefined;
    if (side && kind === "call") addTo(side, node.span.parentSpanId ?? "", node);
  }

  const pairs: [SpanNode, SpanNode][] = [];
  for (const [key, ours] of own) {
    const theirs = others.get(key) ?? [];
    for (let i = 0, j = 0, a = ours[0], b = theirs[0]; a && b; a = ours[i], b = theirs[j]) {
      const paired = sawTheSameCall(a, b);
      if (paired) pairs.push([b, a]);
      if (paired || a.span.endUs <= b.span.endUs) i++;
      if (paired || a.span.endUs > b.span.endUs) j++;
    }
  }
  return pairs;
}
