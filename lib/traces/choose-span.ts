// Apart from `opening-span.ts`, which the list's script holds, since this needs the code that derives series.
import { SPAN_KEYS } from "@/lib/model/dimensions";
import { seriesOf } from "@/lib/model/entries";
import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import type { DetailSpan, TraceDetail } from "@/lib/model/types";
import type { DerivedSpan } from "@/lib/spans/types";
import { outcomesAsked, picksSpans, searchedSpanId } from "./opening-span";

const MOST_TELLING_FIRST: ((span: DerivedSpan) => boolean)[] = [
  (span) => span.decides !== undefined && span.decides.ending !== "answered",
  (span) => span.cause !== null && span.impact === "final",
  (span) => span.cause !== null,
  (span) => span.marks.some((mark) => mark !== "not_reported"),
  (span) => span.decides !== undefined,
  (span) => span.span.errored,
  (span) => span.role === "call",
];

function spansPicked(trace: TraceDetail, filter: TraceFilter): DetailSpan[] {
  if (!picksSpans(filter)) return [];
  if (filtersRuns(filter)) {
    const asked = outcomesAsked(filter);
    return trace.spans.filter(({ chips, marks }) => [...chips, ...marks].some((name) => asked.includes(name)));
  }
  const matches = seriesMatcher(filter, SPAN_KEYS);
  return trace.spans.filter((span) => matches(seriesOf(trace, span)));
}

function mostTelling(spans: DetailSpan[]): DetailSpan | undefined {
  return MOST_TELLING_FIRST.map((test) => spans.find(test)).find(Boolean) ?? spans[0];
}

/** Where a trace opens when its link names no span: on one that the filter picks, else on the one that decided the ending. */
export function openingSpan(trace: TraceDetail, filter: TraceFilter): DetailSpan | undefined {
  const { spans } = trace;
  const searched = searchedSpanId(filter);
  return (
    spans.find(({ span }) => span.spanId === searched) ??
    mostTelling(spansPicked(trace, filter)) ??
    spans.find(({ decides }) => decides) ??
    mostTelling(spans)
  );
}
