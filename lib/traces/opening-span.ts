import { SPAN_KEYS } from "@/lib/model/dimensions";
import { seriesOf } from "@/lib/model/entries";
import { searchedId, type TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import type { DetailSpan, TraceDetail } from "@/lib/model/types";
import type { DerivedSpan } from "@/lib/spans/types";

const MOST_TELLING_FIRST: ((span: DerivedSpan) => boolean)[] = [
  (span) => span.cause !== null && span.impact === "final",
  (span) => span.cause !== null,
  (span) => span.marks.some((mark) => mark !== "not_reported"),
  (span) => span.span.errored,
  (span) => span.role === "call",
];

/** Where a trace opens when its link names no span: of those that match the filter, the one that tells most. */
export function openingSpan(trace: TraceDetail, filter: TraceFilter): DetailSpan | undefined {
  const { spans } = trace;
  const id = searchedId(filter);
  const searched = id && "spanId" in id && spans.find(({ span }) => span.spanId === id.spanId);
  if (searched) return searched;
  const matches = seriesMatcher(filter, SPAN_KEYS);
  const matching = spans.filter((span) => matches(seriesOf(trace, span)));
  const candidates = matching.length > 0 ? matching : spans;
  return MOST_TELLING_FIRST.map((test) => candidates.find(test)).find(Boolean) ?? candidates[0];
}
