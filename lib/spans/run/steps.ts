import { SIGNALS } from "@/lib/outcome/signals";
import { CLOCK_SLACK_US } from "../trace/call";
import type { SpanNode, SpanTree } from "../trace/tree";
import type { DerivedSpan } from "../types";

/** A span in its place in a run. */
export interface Step {
  node: SpanNode;
  derived: DerivedSpan;
  parent?: Step;
  depth: number;
  /** The outermost agent, or library loop, that it is or is part of. */
  head?: Step;
  /** The innermost agent that it is or is part of. */
  agent?: Step;
  /** The caller never gets its answer: it works for a tool or a guardrail, or ran beside the branch that decided. */
  isAside: boolean;
}

/** Whether `later` began only once `earlier` was over. */
export function follows(later: Step, earlier: Step): boolean {
  const [a, b] = [earlier.node.span, later.node.span];
  return b.startUs > a.startUs && b.startUs >= a.endUs - CLOCK_SLACK_US && b.endUs > a.endUs;
}

/** How long an abort takes to end a span. A model's call takes far longer. */
export const ABORT_US = 100_000;

/** The same on a busy event loop, where each span that it passes waits its turn. */
export const BUSY_ABORT_US = 1e6;

/** Whether `step` ended just as `other` did. */
export function stoppedWith(step: Step, other: Step): boolean {
  const afterUs = step.node.span.endUs - other.node.span.endUs;
  return afterUs >= -CLOCK_SLACK_US && afterUs <= ABORT_US;
}

/** Whether `aborted` was stopped because `other` ended, with `itsCall`. The caller may just as well have left then. */
export function lostTo(aborted: Step, other: Step, itsCall: Step | undefined): boolean {
  const afterUs = aborted.node.span.endUs - other.node.span.endUs;
  // A hedge repeats its prompt. A title that is made beside the answer does not.
  const { promptHash } = aborted.node.facts;
  const hadReason =
    itsCall?.derived.marks.includes("failed") || (promptHash && promptHash === itsCall?.node.facts.promptHash);
  return afterUs >= -ABORT_US && afterUs <= (hadReason ? BUSY_ABORT_US : ABORT_US);
}

export function endedTogether(a: Step, b: Step): boolean {
  return stoppedWith(a, b) || stoppedWith(b, a);
}

export function wasCancelled({ node: { facts }, derived }: Step): boolean {
  return derived.marks.includes("cancelled") || (!!facts.signal && SIGNALS[facts.signal].means === "cancelled");
}

export function hidesItsCalls({ derived }: Step): boolean {
  return derived.role === "tool" || derived.role === "guardrail";
}

/** OpenLLMetry for Node hangs a graph and all its steps from the application's span. Their times show the nesting. */
function nestByTime({ nodes }: SpanTree): Map<SpanNode, SpanNode> {
  const nested = new Map<SpanNode, SpanNode>();
  const isGraph = ({ facts }: SpanNode): boolean => facts.kind === "agent" && facts.framework === "langgraph";
  if (!nodes.some(isGraph)) return nested;
  const parents = new Set(nodes.map(({ parent }) => parent));
  const openByParent = new Map<string | null, SpanNode[]>();
  for (const node of nodes) {
    const { startUs, endUs, parentSpanId } = node.span;
    const open = openByParent.get(parentSpanId) ?? [];
    openByParent.set(parentSpanId, open);
    while ((open.at(-1)?.span.endUs ?? Number.POSITIVE_INFINITY) < (startUs + endUs) / 2) open.pop();
    const holder = open.at(-1);
    // Two graphs at once are side by side, unless a tool runs the second.
    const isNested = holder && !(isGraph(node) && isGraph(holder));
    if (isNested) nested.set(node, holder);
    if (!parents.has(node) && (isGraph(node) || (holder && node.facts.kind === "tool"))) open.push(node);
  }
  return nested;
}

function place(step: Step, parent: Step | undefined): void {
  const { derived, node } = step;
  const isLoop = derived.role === "agent" || node.facts.kind === "wrapper";
  step.parent = parent;
  step.depth = parent ? parent.depth + 1 : 0;
  step.head = parent?.head ?? (isLoop ? step : undefined);
  step.agent = derived.role === "agent" ? step : parent?.agent;
  step.isAside = Boolean(derived.isAside || (parent && (parent.isAside || hidesItsCalls(parent))));
  if (step.isAside) derived.isAside = true;
  derived.framework = node.facts.framework ?? parent?.derived.framework;
}

/** In order of start. */
export function stepsOf(tree: SpanTree, spans: DerivedSpan[]): Step[] {
  const steps = spans.map((derived, index): Step => {
    return {
      node: tree.nodes[index] as SpanNode,
      derived,
      parent: undefined,
      depth: -1,
      head: undefined,
      agent: undefined,
      isAside: false,
    };
  });
  const nested = nestByTime(tree);
  const parentOf = ({ node }: Step): Step | undefined => steps[(nested.get(node) ?? node.parent)?.index ?? -1];
  const path: Step[] = [];
  for (const start of steps) {
    for (let step: Step | undefined = start; step?.depth === -1; step = parentOf(step)) path.push(step);
    for (let step = path.pop(); step; step = path.pop()) place(step, parentOf(step));
  }
  return steps;
}
