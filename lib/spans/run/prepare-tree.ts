import { isControlFlow, SIGNALS, signalOfClass } from "@/lib/outcome/signals";
import type { SpanNode, SpanTree } from "../trace/tree";
import { markLeftCalls } from "./left-calls";
import { graphName } from "./read-langgraph";

/** Some releases of LangGraph mark only the nodes, so that a graph is known by its children. */
function promoteGraph({ parent, facts, span }: SpanNode): void {
  if (!parent || parent.facts.kind || parent.span.name === span.name) return;
  if (!facts.graphNode) {
    // In facts from before nodes were read, the name of a graph's first node is all that shows it.
    if (span.name === "__start__") parent.facts = { ...parent.facts, kind: "agent", framework: "langgraph" };
    return;
  }
  const signal = parent.facts.signal ?? "returned";
  const agentName = parent.span.name.endsWith("(name withheld)") ? undefined : graphName(parent.span.name);
  parent.facts = { ...parent.facts, kind: "agent", framework: "langgraph", signal, agentName };
}

function settleSignal(node: SpanNode): void {
  // Facts from before signals were read still have the class of a call's or a tool's error.
  const byClass = node.facts.signal ? undefined : signalOfClass(node.facts.error?.class);
  if (byClass && (isControlFlow(byClass) || (SIGNALS[byClass].means === "step_limit" && node.facts.kind === "call"))) {
    node.facts = { ...node.facts, signal: byClass };
  }
  const { facts, span, parent } = node;
  if (isControlFlow(facts.signal) && (span.errored || facts.error)) {
    node.facts = { ...facts, error: undefined };
    node.span = { ...span, errored: false };
  } else if (facts.signal === "processor" && parent?.span.errored) {
    // A tripwire stops at its processor. An error that went on up was a fault.
    node.facts = { ...facts, signal: "error" };
  } else if (facts.signal === "error" && !span.errored) {
    node.span = { ...span, errored: true };
  }
}

const isChain = (node: SpanNode | undefined): boolean => node?.span.name.startsWith("Runnable") === true;

/** A plain chain is no agent. Yet where a fallback ran its last try counts, and one that threw at the end gave nothing. */
function promoteChain(node: SpanNode, lastCall: SpanNode | undefined): void {
  const { facts, span, parent } = node;
  if (
    parent &&
    !parent.facts.kind &&
    (span.errored || facts.error) &&
    parent.span.name.startsWith("RunnableWithFallbacks")
  )
    parent.facts = { ...parent.facts, kind: "wrapper" };
  if (facts.kind || facts.signal !== "error" || !isChain(node) || isChain(parent)) return;
  if (lastCall && lastCall.span.startUs <= span.endUs) node.facts = { ...facts, kind: "wrapper" };
}

/** LangChain for Node hands the outermost agent's name down to every call and tool, even past an agent with its own. */
function nameAgents(topDown: SpanNode[]): void {
  let handedDown: Map<SpanNode | undefined, string> | undefined;
  for (const node of topDown) {
    const { facts, parent, span } = node;
    const outermost = handedDown?.get(parent);
    node.agentName = (facts.agentName === outermost ? undefined : facts.agentName) ?? parent?.agentName;
    const name = outermost ?? (facts.framework === "langgraph" ? span.facts.agentName : undefined);
    if (name) handedDown = (handedDown ?? new Map()).set(node, name);
  }
}

/** Corrects spans by what is known of agents, before any of them is classified. */
export function prepareTree({ nodes, topDown }: SpanTree): void {
  const lastCall = nodes.findLast(({ facts }) => facts.kind === "call");
  for (const node of topDown) {
    promoteGraph(node);
    settleSignal(node);
    promoteChain(node, lastCall);
  }
  markLeftCalls(nodes);
  nameAgents(topDown);
}
