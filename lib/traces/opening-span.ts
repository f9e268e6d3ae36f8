import { isOneOf } from "@/lib/base/values";
import { SPAN_KEYS } from "@/lib/model/dimensions";
import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import { searchedId } from "@/lib/model/searched-id";
import type { TraceRow } from "@/lib/model/types";
import { CAUSE_MARKS, type Outcome } from "@/lib/outcome/names";

/** The chips and marks that a filter names. Under a filter on runs, any span of the run may have them. */
export function outcomesAsked({ outcome, cause }: TraceFilter): Outcome[] {
  return [...outcome.filter((name) => name !== "ok"), ...cause.filter((name) => isOneOf(CAUSE_MARKS, name))];
}

/** The filter is about some of a trace's spans, and not about the trace or run as a whole. */
export function picksSpans(filter: TraceFilter): boolean {
  if (outcomesAsked(filter).length > 0) return true;
  return !filtersRuns(filter) && SPAN_KEYS.some((key) => key !== "outcome" && filter[key].length > 0);
}

export function searchedSpanId(filter: TraceFilter): string | undefined {
  const id = searchedId(filter);
  return id && "spanId" in id ? id.spanId : undefined;
}

/** The choice of `openingSpan`, for the link from a row. A run that is running is left to open on whatever decides it by then. */
export function openingSpanId({ focus, decidingSpanId, running }: TraceRow, filter: TraceFilter): string | undefined {
  const picked = searchedSpanId(filter) ?? (picksSpans(filter) || focus?.searched ? focus?.spanId : undefined);
  return picked ?? (running ? undefined : (decidingSpanId ?? focus?.spanId));
}
