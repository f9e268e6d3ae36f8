import { pairSideBySide } from "./side-by-side";
import type { SpanNode, SpanTree } from "./tree";

/** The spans that describe one request to a model. */
export interface Request {
  /** Innermost first. */
  members: SpanNode[];
  /** The one span that is counted. */
  carrier: SpanNode;
}

function isModelSpan({ facts }: SpanNode): boolean {
  return facts.kind === "call" || facts.kind === "embedding";
}

/** Each span's nearest model span above it. What a tool or an agent does inside a call is a request of its own. */
function enclosingSpans({ nodes, topDown }: SpanTree): (SpanNode | undefined)[] {
  const enclosing = new Array<SpanNode | undefined>(nodes.length);
  for (const { index, parent } of topDown) {
    const kind = parent?.facts.kind;
    if (!parent || kind === "tool" || kind === "agent" || kind === "guardrail") continue;
    enclosing[index] = isModelSpan(parent) ? parent : enclosing[parent.index];
  }
  return enclosing;
}

function repeats(outer: SpanNode, inner: SpanNode): boolean {
  const [a, b] = [outer.facts, inner.facts];
  if (a.kind !== b.kind) return false;
  if (a.responseId && a.responseId === b.responseId) return true;
  // A gateway gives the response an id of its own, so differing ids tell only within one sender.
  if (a.sender === b.sender && a.responseId && b.responseId) return false;
  // A span that stayed current after it ended becomes the parent of whatever comes next.
  return !(inner.span.startUs > outer.span.endUs && a.finish && b.finish);
}

/** Two libraries side by side, neither span inside the other, that saw the same response at the same time. */
function isTwin(a: SpanNode, b: SpanNode): boolean {
  return a.facts.sender !== b.facts.sender && a.span.startUs <= b.span.endUs && b.span.startUs <= a.span.endUs;
}

/** Maps each model span and detail span to its request. A span around several tries describes the last of them. */
export function findRequests(tree: SpanTree): Map<SpanNode, Request> {
  const enclosing = enclosingSpans(tree);
  const lastInner = new Map<SpanNode, SpanNode>();
  for (const node of tree.nodes) {
    const outer = enclosing[node.index];
    if (outer && repeats(outer, node)) lastInner.set(outer, node);
  }

  const requests = new Map<SpanNode, Request>();
  const byResponse = new Map<string, Request>();
  for (const node of tree.topDown.toReversed()) {
    if (!isModelSpan(node)) continue;
    const { responseId, stated } = node.facts;
    const inner = lastInner.get(node);
    const twin = responseId ? byResponse.get(responseId) : undefined;
    const joined = inner ? requests.get(inner) : twin && isTwin(twin.carrier, node) ? twin : undefined;
    const request = joined ?? { members: [], carrier: node };
    request.members.push(node);
    if (stated?.finish_normalized && !request.carrier.facts.stated?.finish_normalized) request.carrier = node;
    requests.set(node, request);
    if (responseId) byResponse.set(responseId, request);
  }

  for (const [other, own] of pairSideBySide(tree.nodes)) {
    const request = requests.get(own);
    if (!request || requests.get(other)?.members.length !== 1) continue;
    request.members.push(other);
    requests.set(other, request);
  }

  for (const node of tree.nodes) {
    const outer = node.facts.kind === "detail" ? enclosing[node.index] : undefined;
    const request = outer && requests.get(outer);
    if (!request) continue;
    request.members.push(node);
    requests.set(node, request);
  }
  return requests;
}
