import { cleanText } from "@/lib/base/text";
import { MAX_LABEL_LENGTH } from "@/lib/base/values";
import type { DerivedSpan } from "../types";
import type { SpanTree } from "./tree";

/**
 * Notes the operation that 0.1.0 gave each span, where it has another now: the one stated on it, an ancestor or its
 * resource, else its root's name. Users' filters and issues hold those names. `spans` are in the order of the tree's nodes.
 */
export function noteFormerOperations({ topDown, root }: SpanTree, spans: DerivedSpan[]): void {
  const stated = new Array<string | undefined>(spans.length);
  for (const node of topDown) {
    const { index, parent, facts, top = node } = node;
    stated[index] = facts.own?.operation ?? (parent && stated[parent.index]);
    const derived = spans[index] as DerivedSpan;
    const given = stated[index] ?? facts.resource?.operation;
    const name = given ?? (top.span.parentSpanId === null ? top : (root ?? top)).span.name;
    if (!name || name === derived.dimensions.operation) continue;
    derived.formerOperation = given ?? cleanText(name, MAX_LABEL_LENGTH);
  }
}
