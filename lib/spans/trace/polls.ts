import { isUnderWay } from "@/lib/outcome/finish-words";
import type { SpanNode } from "./tree";

function isWaiting({ facts: { kind, finish, streaming, firstChunkMs, error } }: SpanNode): boolean {
  return kind === "call" && isUnderWay(finish?.[0]) && !streaming && firstChunkMs === undefined && !error;
}

/** Some senders record each poll of a background response as a call. The last one stands for it. */
export function dropEarlierPolls(nodes: SpanNode[]): void {
  if (!nodes.some(isWaiting)) return;
  const calls = nodes.filter(({ facts }) => facts.kind === "call" && facts.responseId);
  const lastStartUs = new Map(calls.map(({ facts, span }) => [facts.responseId, span.startUs]));
  for (const node of calls.filter(isWaiting)) {
    const isFollowed = node.span.endUs < (lastStartUs.get(node.facts.responseId) ?? 0);
    if (isFollowed) node.facts = { ...node.facts, kind: "wrapper" };
  }
}
