import { isUnderWay } from "@/lib/outcome/finish-words";
import type { SpanFacts } from "../facts";
import { libraryOf } from "../library";
import type { SpanNode } from "./tree";

const keyOf = (facts: SpanFacts): string => facts.responseId ?? `${libraryOf(facts)} ${facts.model}`;

function isWaiting({ finish, streaming, firstChunkMs, error }: SpanFacts): boolean {
  return isUnderWay(finish?.[0]) && !streaming && firstChunkMs === undefined && !error;
}

/** Some senders record each poll of a background response as a call. The last one stands for it. */
export function dropEarlierPolls(nodes: SpanNode[]): void {
  if (!nodes.some(({ facts }) => facts.kind === "call" && isWaiting(facts))) return;
  const lastStartUs = new Map<string, number>();
  for (const node of nodes.toReversed()) {
    const { facts, span } = node;
    if (facts.kind !== "call" || !facts.responsesApi) continue;
    const key = keyOf(facts);
    const laterUs = lastStartUs.get(key);
    if (laterUs === undefined) lastStartUs.set(key, span.startUs);
    else if (isWaiting(facts) && laterUs >= span.endUs) node.facts = { ...facts, kind: "wrapper" };
  }
}
