import { chipsAndMarksOf, outcomeBits } from "@/lib/outcome/bits";
import { isBareMethod } from "@/lib/spans/route";
import { isClosed } from "@/lib/spans/trace/closed";
import { operationOf } from "@/lib/spans/trace/operation";
import type { DerivedSpan } from "@/lib/spans/types";
import type { TraceSummary } from "./types";

/** The span that names the trace: its root, or while that is missing the first span whose parent is missing too. */
export function headSpanOf(spans: DerivedSpan[]): DerivedSpan {
  const root = spans.find(({ span }) => span.parentSpanId === null);
  if (root) return root;
  const [first] = spans;
  if (!first) throw new Error("A trace has at least one span.");
  // It is nearly always the first, and a growing trace asks often.
  if (!spans.some(({ span }) => span.spanId === first.span.parentSpanId)) return first;
  const ids = new Set(spans.map(({ span }) => span.spanId));
  return spans.find(({ span }) => !ids.has(span.parentSpanId ?? "")) ?? first;
}

const HTTP_REQUEST = /^(?:HTTP )?(?:GET|POST|PUT|PATCH|DELETE)(?: |$)/;

/** Every agent behind one route has the same root span, so that name tells no run from another. Nor does a bare method. */
function betterNameOf({ span }: DerivedSpan, spans: DerivedSpan[]): string | null {
  if (!HTTP_REQUEST.test(span.name)) return null;
  const name = operationOf(span);
  const named = spans.find(
    ({ role, dimensions }) => (role === "agent" || role === "call") && dimensions.operation !== name,
  );
  return named?.dimensions.operation ?? (span.facts.route && isBareMethod(span.name) ? name : null);
}

function add(total: number | null, tokens: number | undefined): number | null {
  return tokens === undefined ? total : (total ?? 0) + tokens;
}

/** Takes the spans in start order, as `deriveTrace` gives them. */
export function summarizeTrace(traceId: string, spans: DerivedSpan[]): TraceSummary {
  const head = headSpanOf(spans);
  let [startUs, endUs, bits, callCount, errored] = [head.span.startUs, head.span.endUs, 0, 0, false];
  let inputTokens: number | null = null;
  let outputTokens: number | null = null;
  for (const { span, role, usage, chips, marks } of spans) {
    startUs = Math.min(startUs, span.startUs);
    endUs = Math.max(endUs, span.endUs);
    bits |= outcomeBits(chips) | outcomeBits(marks);
    errored ||= span.errored;
    if (role !== "call") continue;
    callCount++;
    inputTokens = add(inputTokens, usage.input);
    outputTokens = add(outputTokens, usage.output);
  }
  const { chips, marks } = bits === 0 ? { chips: [], marks: [] } : chipsAndMarksOf(bits);
  const deciding = spans.find(({ decides }) => decides);
  return {
    traceId,
    name: head.span.name,
    betterName: betterNameOf(head, spans),
    service: head.dimensions.service ?? null,
    startTime: new Date(Math.floor(startUs / 1000)),
    durationMs: (endUs - startUs) / 1000,
    spanCount: spans.length,
    callCount,
    inputTokens,
    outputTokens,
    chips,
    marks,
    errored,
    isClosed: isClosed(head.span, spans),
    ending: deciding?.decides?.ending ?? null,
    decidingSpanId: deciding?.span.spanId ?? null,
  };
}

export function isOk(trace: TraceSummary): boolean {
  return trace.callCount > 0 && !trace.errored && trace.chips.length === 0 && trace.marks.length === 0;
}
