// Pydantic AI closes a call that its caller left just as one whose stream broke off. Only the agent's history differs.
import type { SpanNode } from "../trace/tree";

/** Notes on an agent's last call that its answer was never taken. `nodes` are in order of start. */
export function markLeftCalls(nodes: SpanNode[]): void {
  let lastCalls: Map<SpanNode, SpanNode> | undefined;
  for (const node of nodes) {
    if (node.parent?.facts.tookNoAnswer && node.facts.kind === "call")
      lastCalls = (lastCalls ?? new Map()).set(node.parent, node);
  }
  for (const [agent, call] of lastCalls ?? [])
    call.facts = { ...call.facts, leftBy: agent.span.errored ? "error" : "caller" };
}
