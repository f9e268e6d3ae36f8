import { cleanText } from "@/lib/base/text";
import { compact, MAX_LABEL_LENGTH } from "@/lib/base/values";
import { overlayDimensions } from "../dimensions";
import type { SpanFacts, SpanPlace } from "../facts";
import { isBareMethod } from "../route";
import type { SpanContent, SpanDimensions, StoredSpan } from "../types";
import { operationOf } from "./operation";

export interface SpanNode {
  span: StoredSpan;
  /** The span's facts and content, joined with those of its log records. */
  facts: SpanFacts;
  content?: SpanContent;
  countedIn?: SpanPlace;
  /** What spans of other traces say of its call. */
  twins?: SpanFacts[];
  /** The place in the order by start, then id. */
  index: number;
  parent?: SpanNode;
  /** The highest ancestor that has arrived, or the span itself. */
  top?: SpanNode;
  /** The highest of it and its ancestors that says which request was served. */
  request?: SpanNode;
  /** From the span's own attributes and its ancestors'. */
  inherited?: SpanDimensions;
  /** The name that a framework gave the nearest agent around it. */
  agentName?: string;
  /** What its name stands for, once a span below has asked. */
  operation?: string;
}

export interface SpanTree {
  /** By start, then id. */
  nodes: SpanNode[];
  /** Every parent before its children. */
  topDown: SpanNode[];
  root?: SpanNode;
  /** It stands above the spans whose parent is missing, too. */
  onlyRequest?: SpanNode;
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Walks up from each span with a loop, as chains can be very deep. A cycle of parents is cut where it closes. */
function orderTopDown(nodes: SpanNode[]): SpanNode[] {
  const topDown: SpanNode[] = [];
  const reachedFrom = nodes.map(() => -1);
  const path: SpanNode[] = [];
  for (const start of nodes) {
    for (let node: SpanNode | undefined = start; node && reachedFrom[node.index] === -1; node = node.parent) {
      reachedFrom[node.index] = start.index;
      path.push(node);
      if (node.parent && reachedFrom[node.parent.index] === start.index) node.parent = undefined;
    }
    for (let node = path.pop(); node; node = path.pop()) topDown.push(node);
  }
  return topDown;
}

/**
 * What a span whose parent is missing inherits all the same: the root's values, as the root is above every span, and
 * the trace's only user if the span that names them was open all the while. A framework that throws may lose a span.
 */
function gapBridge(nodes: SpanNode[], root: SpanNode | undefined): (orphan: SpanNode) => SpanDimensions | undefined {
  const named = nodes.filter(({ facts }) => facts.own?.user);
  const [first] = named;
  const { user, session } = first?.facts.own ?? {};
  const only = named.every(({ facts }) => facts.own?.user === user) ? first?.span : undefined;
  return ({ span }) => {
    const isAround =
      only && only.parentSpanId !== span.parentSpanId && only.startUs <= span.startUs && only.endUs >= span.endUs;
    return overlayDimensions(root?.facts.own, isAround ? compact({ user, session }) : undefined);
  };
}

export function buildTree(spans: readonly StoredSpan[]): SpanTree {
  const nodes = spans
    .toSorted((a, b) => a.startUs - b.startUs || compareText(a.spanId, b.spanId))
    .map((span, index): SpanNode => {
      const { facts, content } = span;
      return {
        span,
        facts,
        content,
        index,
        parent: undefined,
        top: undefined,
        request: undefined,
        inherited: undefined,
        agentName: undefined,
        operation: undefined,
      };
    });
  const byId = new Map<string | null, SpanNode>();
  for (const node of nodes) byId.set(node.span.spanId, node);
  for (const node of nodes) node.parent = byId.get(node.span.parentSpanId);

  const topDown = orderTopDown(nodes);
  const root = nodes.find((node) => node.span.parentSpanId === null);
  let request: SpanNode | null | undefined;
  let inheritAcrossGap: ReturnType<typeof gapBridge> | undefined;
  for (const node of topDown) {
    node.top = node.parent?.top ?? node;
    node.request = node.parent?.request ?? (node.facts.namesRequest ? node : undefined);
    if (node.request === node) request = request === undefined ? node : null;
    let above = node.parent?.inherited;
    if (!node.parent && node.span.parentSpanId !== null) {
      inheritAcrossGap ??= gapBridge(nodes, root);
      above = inheritAcrossGap(node);
    }
    node.inherited = overlayDimensions(above, node.facts.own);
  }
  return { nodes, topDown, root, onlyRequest: request ?? undefined };
}

function operationAt(node: SpanNode): string {
  node.operation ??= operationOf(node.span);
  return node.operation;
}

/** Until the root arrives, the highest span that has stands in for it. A bare `GET` leaves the naming to the server below it. */
function rootOperation(node: SpanNode, { root, onlyRequest }: SpanTree): string {
  const top = node.top ?? node;
  const head = top.span.parentSpanId === null ? top : (root ?? top);
  const name = operationAt(head);
  const request = node.request ?? (head === top ? undefined : onlyRequest);
  return request && isBareMethod(name) ? operationAt(request) : name;
}

/** An operation that no attribute names is its agent's, else the root's. */
export function dimensionsOf(node: SpanNode, tree: SpanTree): SpanDimensions {
  const { resource } = node.facts;
  const dimensions: SpanDimensions = Object.assign({}, resource, node.inherited);
  if (resource?.kept && node.inherited?.kept) dimensions.kept = { ...resource.kept, ...node.inherited.kept };
  if (dimensions.operation !== undefined) return dimensions;
  const name = node.agentName === undefined ? rootOperation(node, tree) : cleanText(node.agentName, MAX_LABEL_LENGTH);
  if (name) dimensions.operation = name;
  return dimensions;
}

/** Whether a span above it is missing in its own process, and nothing nearer names its operation. */
export function awaitsOperation(node: SpanNode): boolean {
  const { top = node, inherited, agentName, facts } = node;
  const isNamed = (inherited?.operation ?? facts.resource?.operation ?? agentName) !== undefined;
  return !isNamed && top.span.parentSpanId !== null && !top.facts.receives;
}
