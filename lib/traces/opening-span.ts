import { filtersBySpan, NO_VALUE, searchedId, type TraceFilter } from "@/lib/model/filter";
import type { Outcome } from "@/lib/outcome/names";
import type { DerivedSpan } from "@/lib/spans/types";

function allows(wanted: readonly string[], ...values: (string | null | undefined)[]): boolean {
  return wanted.length === 0 || values.some((value) => wanted.includes(value ?? NO_VALUE));
}

function matches(span: DerivedSpan, filter: TraceFilter): boolean {
  const outcomes: Outcome[] = [...span.chips, ...span.marks];
  if (outcomes.length === 0 && span.role === "call") outcomes.push("ok");
  return (
    allows(filter.outcome, ...outcomes) &&
    allows(filter.cause, span.cause, ...span.mishandlings.map(({ mark }) => mark)) &&
    allows(filter.error_kind, span.outcome.error_kind) &&
    allows(filter.impact, span.impact) &&
    allows(filter.model, span.model) &&
    allows(filter.provider, span.provider) &&
    allows(filter.sender, span.sender)
  );
}

const MOST_TELLING_FIRST: ((span: DerivedSpan) => boolean)[] = [
  (span) => span.cause !== null && span.impact === "final",
  (span) => span.cause !== null,
  (span) => span.marks.some((mark) => mark !== "not_reported"),
  (span) => span.span.errored,
  (span) => span.role === "call",
];

/** Where a trace opens when its link names no span: of those that match the filter, the one that tells most. */
export function openingSpan<Span extends DerivedSpan>(spans: Span[], filter: TraceFilter): Span | undefined {
  const id = searchedId(filter);
  const searched = id && "spanId" in id && spans.find(({ span }) => span.spanId === id.spanId);
  if (searched) return searched;
  const matching = filtersBySpan(filter) ? spans.filter((span) => matches(span, filter)) : [];
  const candidates = matching.length > 0 ? matching : spans;
  return MOST_TELLING_FIRST.map((test) => candidates.find(test)).find(Boolean) ?? candidates[0];
}
