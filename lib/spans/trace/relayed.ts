import type { SpanNode } from "./tree";

/** A graph's node may wrap its model in a chain, a binding and a retry. */
const MAX_LEVELS = 4;

/** Gives a call without a finish the one that a span above it passed on. Equal counts show that it is the same answer. */
export function joinRelayed(node: SpanNode): void {
  const { facts } = node;
  if (facts.finish || facts.error || !facts.usage?.input) return;
  let above = node.parent;
  for (let level = 0; above && level < MAX_LEVELS; level++, above = above.parent) {
    if (!above.facts.relayed) continue;
    const { usage, output, ...answer } = above.facts.relayed;
    if (usage.input !== facts.usage.input || usage.output !== facts.usage.output) continue;
    node.facts = { ...facts, ...answer, output: output ? { ...facts.output, ...output } : facts.output };
    return;
  }
}
