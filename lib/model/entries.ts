import { fromKeys } from "@/lib/base/tables";
import { outcomeBits } from "@/lib/outcome/bits";
import { isBadEnding } from "@/lib/outcome/endings";
import type { DerivedSpan } from "@/lib/spans/types";
import { DIMENSION_COLUMNS, type DimensionValues, dimensionOf } from "./dimensions";
import { headSpanOf, isOk } from "./summarize";
import type { TraceSummary } from "./types";

/**
 * A `step` is any other span that ended badly, and a `trace` stands in for a trace that has neither calls nor steps.
 * A finished `run` has one more entry, which only a filter on `ending` matches.
 */
export type EntryKind = "call" | "step" | "trace" | "run";

/** The values, few enough to count by, that entries share. Named as in filters and the database. */
export interface Series extends DimensionValues {
  kind: EntryKind;
  outcomes: number;
  streaming: boolean | null;
  trace_name: string | null;
  /** The operation that it had before an upgrade renamed it: see `renames.ts`. */
  former_operation: string | null;
  unknown_finish: string | null;
  /** Comma-separated names of stated outcome fields whose value broke its rule. */
  dropped_fields: string | null;
}

export interface Entry {
  series: Series;
  source: DerivedSpan;
}

function kindOf({ role, cause, chips, marks }: DerivedSpan): EntryKind {
  if (role === "call") return "call";
  return cause || chips.length > 0 || marks.length > 0 ? "step" : "trace";
}

export function seriesOf(trace: TraceSummary, span: DerivedSpan): Series {
  const dimensions = fromKeys(DIMENSION_COLUMNS, (key) => dimensionOf(span, key)) as DimensionValues;
  return Object.assign(dimensions, {
    kind: kindOf(span),
    outcomes: outcomeBits(isOk(trace) ? ["ok"] : []) | outcomeBits(span.chips) | outcomeBits(span.marks),
    streaming: span.streaming ?? null,
    trace_name: trace.name || null,
    former_operation: span.formerOperation ?? null,
    unknown_finish: span.unknownFinishWord ?? null,
    dropped_fields: span.droppedFields?.join(",") || null,
  });
}

function lastWordOf(deciding: DerivedSpan, spans: DerivedSpan[]): DerivedSpan {
  return spans.findLast(({ span }) => span.spanId === deciding.decides?.lastWordId) ?? deciding;
}

/** A step that ends a run badly is filed where the run is, as after a hand-over, so that its issue has the run. */
function filed(span: DerivedSpan, spans: DerivedSpan[]): DerivedSpan {
  if (kindOf(span) !== "step" || !isBadEnding(span.decides?.ending ?? null)) return span;
  const { service, environment, operation } = lastWordOf(span, spans).dimensions;
  const former = span.formerOperation ?? span.dimensions.operation;
  return {
    ...span,
    dimensions: { ...span.dimensions, service, environment, operation },
    formerOperation: former === operation ? undefined : former,
  };
}

/** The spans of a trace that filters are matched against. There is always at least one. */
export function entriesOf(trace: TraceSummary, spans: DerivedSpan[]): Entry[] {
  const notable = spans.filter((span) => kindOf(span) !== "trace");
  return (notable.length > 0 ? notable : [headSpanOf(spans)]).map((source) => ({
    source,
    series: seriesOf(trace, filed(source, spans)),
  }));
}

/** A run has every chip and mark of its spans, the cause of its ending, and the other values of its last word. */
export function runEntryOf(trace: TraceSummary, spans: DerivedSpan[]): Entry | null {
  const deciding = spans.find(({ decides }) => decides);
  if (!deciding) return null;
  const source = lastWordOf(deciding, spans);
  const blamed = isBadEnding(trace.ending) || trace.ending === "guardrail" ? deciding : undefined;
  const series = Object.assign(seriesOf(trace, source), {
    kind: "run",
    ending: trace.ending,
    outcomes: outcomeBits(isOk(trace) ? ["ok"] : [...trace.chips, ...trace.marks]),
    cause: blamed?.cause ?? null,
    error_kind: blamed?.outcome.error_kind ?? null,
    impact: blamed?.impact ?? null,
    streaming: null,
    unknown_finish: null,
    dropped_fields: null,
  } satisfies Partial<Series>);
  return { source, series };
}
