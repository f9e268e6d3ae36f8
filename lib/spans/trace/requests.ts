import { groupBy } from "@/lib/base/group-by";
import { sawWholeEnding } from "../facts";
import { libraryOf } from "../library";
import { BORROWED, liteLlm } from "../senders/litellm";
import { dropEarlierPolls } from "./polls";
import { joinRelayed } from "./relayed";
import type { SpanNode, SpanTree } from "./tree";
import { joinTwins } from "./twins";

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
  // Each call overwrites what the one before wrote there, so only the counts tell which one it describes.
  if (a.variant === BORROWED && !b.exchange)
    return Boolean(a.finish) && (!b.usage?.output || a.usage?.output === b.usage.output);
  // A gateway gives the response an id of its own, so differing ids tell only within one library.
  if (libraryOf(a) === libraryOf(b) && a.responseId && b.responseId) return false;
  // A span that stayed current after it ended becomes the parent of whatever comes next.
  return !(inner.span.startUs > outer.span.endUs && a.finish && b.finish);
}

/** Some senders label as a call what was never a request for a completion. */
function correctKind(node: SpanNode): void {
  const { finish, model, error } = node.facts;
  if (finish) return;
  // ADK opens the call's span before it checks its limit, and botocore names every InvokeModel `chat`.
  if (!model && error?.class?.endsWith("LlmCallsLimitExceededError")) node.facts = { ...node.facts, kind: "wrapper" };
  else if (model && /embed/i.test(model)) node.facts = { ...node.facts, kind: "embedding" };
}

/** LiteLLM writes a raw reply for a moderation or an upload too. */
function isOfOtherWork({ facts, parent }: SpanNode): boolean {
  return !facts.finish && parent?.facts.sender === liteLlm.key && parent.facts.kind === "wrapper";
}

/** A detail is all that is left of a call when no span above it is that call's own. Gives the others. */
function promoteDetails(details: SpanNode[], enclosing: (SpanNode | undefined)[]): SpanNode[] {
  const kept: SpanNode[] = [];
  for (const [outer, inside] of groupBy(details, ({ index }) => enclosing[index])) {
    const areTries = inside.length > 1 && inside[0].facts.sender === liteLlm.key;
    for (const node of inside) {
      if (outer && outer.facts.variant !== BORROWED && !areTries) kept.push(node);
      else if (!isOfOtherWork(node)) node.facts = { ...node.facts, kind: "call" };
    }
  }
  return kept;
}

/** A span around several tries describes the last of them. */
function nestedRequests(tree: SpanTree, enclosing: (SpanNode | undefined)[]): Request[] {
  const lastInner = new Map<SpanNode, SpanNode>();
  for (const node of tree.nodes) {
    const outer = enclosing[node.index];
    // LiteLLM dates a stream's last try from before the others.
    const isLast = outer && node.span.endUs >= (lastInner.get(outer)?.span.endUs ?? 0);
    if (isLast && repeats(outer, node)) lastInner.set(outer, node);
  }

  const found: Request[] = [];
  const byNode = new Map<SpanNode | undefined, Request>();
  for (const node of tree.topDown.toReversed()) {
    if (!isModelSpan(node)) continue;
    const joined = byNode.get(lastInner.get(node));
    const request = joined ?? { members: [node], carrier: node };
    if (joined) joined.members.push(node);
    else found.push(request);
    if (sawWholeEnding(node.facts) && !sawWholeEnding(request.carrier.facts)) request.carrier = node;
    byNode.set(node, request);
  }
  return found;
}

/** Maps each model span and detail span to its request. */
export function findRequests(tree: SpanTree): Map<SpanNode, Request> {
  let details: SpanNode[] = [];
  for (const node of tree.nodes) {
    if (node.facts.kind === "detail") details.push(node);
    if (node.facts.kind !== "call") continue;
    joinRelayed(node);
    correctKind(node);
  }
  dropEarlierPolls(tree.nodes);
  const enclosing = enclosingSpans(tree);
  if (details.length) details = promoteDetails(details, enclosing);

  const requests = new Map<SpanNode, Request>();
  for (const request of joinTwins(nestedRequests(tree, enclosing))) {
    for (const member of request.members) {
      requests.set(member, request);
      // Our SDK's span may stand beside the agent that its twin is in.
      request.carrier.agentName ??= member.agentName;
    }
  }
  for (const node of details) {
    const outer = enclosing[node.index];
    const request = outer && requests.get(outer);
    if (!request) continue;
    request.members.push(node);
    requests.set(node, request);
  }
  return requests;
}
