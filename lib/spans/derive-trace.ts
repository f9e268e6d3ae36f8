import { onOurClock } from "./clock";
import { judgeRun } from "./run/judge-run";
import { prepareTree } from "./run/prepare-tree";
import type { Call } from "./trace/call";
import { isClosed } from "./trace/closed";
import { deriveDuplicate, deriveEcho, deriveRequest, deriveStep } from "./trace/derive-span";
import { echoedRequests } from "./trace/echoed";
import { noteFormerOperations } from "./trace/former-operation";
import { markEarlierTries } from "./trace/gateway";
import { withTriesInOrder } from "./trace/given-up-tries";
import { judgeImpact } from "./trace/impact";
import { joinLogs } from "./trace/join-logs";
import { markMishandling } from "./trace/mishandling";
import { dropAgentIds } from "./trace/operation";
import { findRequests, type Request } from "./trace/requests";
import { awaitsOperation, buildTree, dimensionsOf, type SpanNode, type SpanTree } from "./trace/tree";
import { blameLoops, markTrouble } from "./trace/trouble";
import type { DerivedSpan, StoredLog, StoredSpan } from "./types";

/** Raise this whenever the same facts would be derived differently, so that history can be reclassified. */
export const RULES_VERSION: number = 12;

/** For each span, the highest of the library's own spans around it. Its parent is the application's code. */
function libraryEdges({ nodes, topDown }: SpanTree, requests: Map<SpanNode, Request>): SpanNode[] {
  const edges = [...nodes];
  for (const { index, parent } of topDown) {
    const isLibrary = parent && (parent.facts.kind === "wrapper" || parent.facts.outline || requests.has(parent));
    if (isLibrary) edges[index] = edges[parent.index] ?? parent;
  }
  return edges;
}

function judgeCalls(tree: SpanTree, requests: Map<SpanNode, Request>, calls: Call[]): void {
  const tools = tree.nodes.filter((node) => node.facts.kind === "tool");
  const edges = libraryEdges(tree, requests);
  const edgeOf = (call: Call): SpanNode => edges[call.outermost.index] ?? call.outermost;
  judgeImpact(calls, tools, (call) => edgeOf(call).span.parentSpanId ?? edgeOf(call));
  markEarlierTries(calls, requests);
  // Until the trace is closed, what seems not to have followed may only be late.
  if (isClosed(tree.root?.span, tree.nodes)) markMishandling(calls, tools, (call) => edgeOf(call).parent);
}

function deriveSpans(spans: StoredSpan[], logs: StoredLog[]): DerivedSpan[] {
  const tree = buildTree(spans);
  if (logs.length) joinLogs(tree.nodes, logs);
  prepareTree(tree);
  const requests = findRequests(tree);

  // An agent that lost its calls would read as answered.
  const mayEcho = logs.length > 0 && !tree.nodes.some(({ facts }) => facts.kind === "agent");
  const echoed = mayEcho ? echoedRequests(requests) : undefined;
  const calls: Call[] = [];
  const derived = tree.nodes.map((node) => {
    const dimensions = dimensionsOf(node, tree);
    const request = requests.get(node);
    if (!request) return deriveStep(node, dimensions);
    const countedIn = echoed?.get(request);
    if (countedIn) return deriveEcho(node, countedIn, dimensions);
    if (request.carrier !== node) return deriveDuplicate(node, request, dimensions);
    const call = deriveRequest(request, dimensions);
    if (call.derived.role === "call") calls.push(call);
    return call.derived;
  });
  if (calls.length) judgeCalls(tree, requests, calls);
  const loops = markTrouble(tree, requests, derived);
  judgeRun(tree, derived);
  blameLoops(loops, derived);
  dropAgentIds(derived);
  noteFormerOperations(tree, derived);
  for (const node of tree.nodes) if (awaitsOperation(node)) (derived[node.index] as DerivedSpan).provisional = true;
  return derived;
}

/** Understands each span among the others of its trace. The result depends on the set given, not on its order. */
export function deriveTrace(spans: StoredSpan[], logs: StoredLog[]): DerivedSpan[] {
  return onOurClock(withTriesInOrder(spans, (ordered) => deriveSpans(ordered, logs)));
}
