// Pydantic AI gives a span to each try that it gave up on, inside the span of the try that followed them. Everywhere else
// a span around several tries describes the last one inside it, so these are judged as if they stood side by side.
import { groupBy } from "@/lib/base/group-by";
import type { DerivedSpan, StoredSpan } from "../types";

function withTriesBeside(outer: StoredSpan, inside: StoredSpan[]): StoredSpan[] {
  const { facts, parentSpanId } = outer;
  const tries = inside.filter((span) => span.facts.givenUp);
  const withPrompt = (span: StoredSpan): StoredSpan =>
    span.facts.givenUp ? { ...span, facts: { ...span.facts, promptHash: facts.promptHash } } : span;
  if (facts.error?.class?.endsWith("FallbackExceptionGroup"))
    return [{ ...outer, facts: { ...facts, kind: "wrapper", error: undefined } }, ...inside.map(withPrompt)];
  const startUs = Math.min(
    outer.endUs,
    tries.reduce((last, { endUs }) => Math.max(last, endUs), outer.startUs),
  );
  const earlier = inside.filter((span) => span.facts.givenUp || span.endUs <= startUs);
  return [{ ...outer, startUs }, ...earlier.map((span) => ({ ...withPrompt(span), parentSpanId }))];
}

/** Derives the spans with each given-up try before the one that followed it, and gives them back as they were sent. */
export function withTriesInOrder(spans: StoredSpan[], derive: (spans: StoredSpan[]) => DerivedSpan[]): DerivedSpan[] {
  if (!spans.some(({ facts }) => facts.givenUp)) return derive(spans);
  const sent = new Map(spans.map((span) => [span.spanId, span]));
  const ordered = new Map(sent);
  for (const [parentSpanId, inside] of groupBy(spans, (span) => span.parentSpanId)) {
    const outer = sent.get(parentSpanId ?? "");
    if (outer?.facts.kind !== "call" || outer.facts.givenUp || !inside.some(({ facts }) => facts.givenUp)) continue;
    for (const span of withTriesBeside(outer, inside)) ordered.set(span.spanId, span);
  }
  const derived = derive([...ordered.values()]);
  for (const one of derived) {
    const { startUs, parentSpanId } = sent.get(one.span.spanId) ?? one.span;
    one.span = { ...one.span, startUs, parentSpanId };
  }
  return derived.sort((a, b) => a.span.startUs - b.span.startUs);
}
