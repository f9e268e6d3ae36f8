import { groupBy } from "@/lib/base/group-by";
import { langfuse } from "../senders/langfuse";
import { lastwordSdk } from "../senders/lastword-sdk";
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
  const byParent = (sender: string): Map<string, SpanNode[]> =>
    groupBy(
      nodes.filter(({ facts }) => facts.kind === "call" && facts.sender === sender),
      ({ span }) => span.parentSpanId ?? "",
    );
  const [own, others] = [byParent(lastwordSdk.key), byParent(langfuse.key)];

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
