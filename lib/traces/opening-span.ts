import { isOneOf } from "@/lib/base/values";
import { SPAN_KEYS } from "@/lib/model/dimensions";
import { seriesOf } from "@/lib/model/entries";
import { filtersRuns, searchedId, type TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import type { DetailSpan, TraceDetail, TraceRow } from "@/lib/model/types";
import { CAUSE_MARKS, type Outcome } from "@/lib/outcome/names";
import type { DerivedSpan } from "@/lib/spans/types";

const MOST_TELLING_FIRST: ((span: DerivedSpan) => boolean)[] = [
  (span) => span.decides !== undefined && span.decides.ending !== "answered",
  (span) => span.cause !== null && span.impact === "final",
  (span) => span.cause !== null,
  (span) => span.marks.some((mark) => mark !== "not_reported"),
  (span) => span.decides !== undefined,
  (span) => span.span.errored,
  (span) => span.role === "call",
];

/** The chips and marks that a filter names. Under a filter on runs, any span of the run may have them. */
export function outcomesAsked({ outcome, cause }: TraceFilter): Outcome[] {
  return [...outcome.filter((name) => name !== "ok"), ...cause.filter((name) => isOneOf(CAUSE_MARKS, name))];
}

/** The filter is about some of a trace's spans, and not about the trace or run as a whole. */
export function picksSpans(filter: TraceFilter): boolean {
  if (outcomesAsked(filter).length > 0) return true;
  return !filtersRuns(filter) && SPAN_KEYS.some((key) => key !== "outcome" && filter[key].length > 0);
}

function spansPicked(trace: TraceDetail, filter: TraceFilter): DetailSpan[] {
  if (!picksSpans(filter)) return [];
  if (filtersRuns(filter)) {
    const asked = outcomesAsked(filter);
    return trace.spans.filter(({ chips, marks }) => [...chips, ...marks].some((name) => asked.includes(name)));
  }
  const matches = seriesMatcher(filter, SPAN_KEYS);
  return trace.spans.filter((span) => matches(seriesOf(trace, span)));
}

function searchedSpanId(filter: TraceFilter): string | undefined {
  const id = searchedId(filter);
  return id && "spanId" in id ? id.spanId : undefined;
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

/** The same choice, for the link from a row. A run that is running is left to open on whatever decides it by then. */
export function openingSpanId({ focus, decidingSpanId, running }: TraceRow, filter: TraceFilter): string | undefined {
  const picked = searchedSpanId(filter) ?? (picksSpans(filter) ? focus?.spanId : undefined);
  return picked ?? (running ? undefined : (decidingSpanId ?? focus?.spanId));
}
