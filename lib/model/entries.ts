import { fromKeys } from "@/lib/base/tables";
import { HOUR_MS } from "@/lib/base/time";
import { outcomeBits } from "@/lib/outcome/bits";
import { isBadEnding } from "@/lib/outcome/endings";
import { aheadLabel } from "@/lib/spans/clock";
import { hasPassingName } from "@/lib/spans/trace/operation";
import type { DerivedSpan } from "@/lib/spans/types";
import { DIMENSION_COLUMNS, type DimensionColumn, type DimensionValues, dimensionOf } from "./dimensions";
import type { OwnValues } from "./own-dimensions";
import { headSpanOf, isOk } from "./summarize";
import type { TraceSummary } from "./types";
import { OVERFLOW_VALUE } from "./value-limit";

/**
 * A `step` is any other span that ended badly, and a `trace` stands in for a trace that has neither calls nor steps.
 * A finished `run` has one more entry, which only a filter on `ending` matches.
 */
export type EntryKind = "call" | "step" | "trace" | "run";

/** The values, few enough to count by, that entries share. Named as in filters and the database. */
export interface Series extends DimensionValues, OwnValues {
  kind: EntryKind;
  outcomes: number;
  streaming: boolean | null;
  /** For the search box. `(other)` where only the trace knows it, as when it holds an id. */
  trace_name: string | null;
  /** The operation that it had before an upgrade renamed it: see `renames.ts`. */
  former_operation: string | null;
  unknown_finish: string | null;
  /** Comma-separated names of stated outcome fields whose value broke its rule. */
  dropped_fields: string | null;
  /** How far its sender's clock was ahead, such as "10 min". */
  clock_ahead: string | null;
  /** How many spans each entry stands for. Null is 1. */
  weight: number | null;
  /** On a `trace` that is a run all the same. */
  agent_only: true | null;
  /** Its run goes on, and the operation is only that of the highest span so far. */
  provisional: true | null;
}

export interface Entry {
  series: Series;
  source: DerivedSpan;
}

/** A worker's root may never end, and its trouble must get an issue all the same. */
const WAIT_FOR_NAMES_MS = HOUR_MS;

function kindOf({ role, cause, chips, marks }: DerivedSpan): EntryKind {
  if (role === "call") return "call";
  return cause || chips.length > 0 || marks.length > 0 ? "step" : "trace";
}

/** Filling in a copy is several times as fast as adding keys to a new object. */
const BLANK_SERIES: Series = {
  ...fromKeys(DIMENSION_COLUMNS, () => null),
  kind: "trace",
  outcomes: 0,
  streaming: null,
  trace_name: null,
  former_operation: null,
  unknown_finish: null,
  dropped_fields: null,
  clock_ahead: null,
  weight: null,
  agent_only: null,
  provisional: null,
};

function storedWeight(weight = 1): number | null {
  return weight === 1 ? null : weight;
}

export function seriesOf(trace: TraceSummary, span: DerivedSpan, name: string = trace.name): Series {
  const series = { ...BLANK_SERIES };
  for (const key of DIMENSION_COLUMNS) {
    const value = dimensionOf(span, key);
    if (value !== null) (series as Record<DimensionColumn, unknown>)[key] = value;
  }
  series.kind = kindOf(span);
  series.outcomes = outcomeBits(isOk(trace) ? ["ok"] : []) | outcomeBits(span.chips) | outcomeBits(span.marks);
  series.streaming = span.streaming ?? null;
  series.trace_name = name || null;
  if (series.kind === "trace" && trace.ending) series.agent_only = true;
  series.former_operation = span.formerOperation ?? null;
  series.unknown_finish = span.unknownFinishWord ?? null;
  series.dropped_fields = span.droppedFields?.join(",") || null;
  series.clock_ahead = span.span.aheadMs ? aheadLabel(span.span.aheadMs) : null;
  series.weight = storedWeight(span.dimensions.weight);
  return series;
}

function countedName(spans: DerivedSpan[]): string {
  const { span } = headSpanOf(spans);
  return hasPassingName(span) ? OVERFLOW_VALUE : span.name;
}

export function lastWordOf(deciding: DerivedSpan, spans: DerivedSpan[]): DerivedSpan {
  return spans.findLast(({ span }) => span.spanId === deciding.decides?.lastWordId) ?? deciding;
}

/** A step that ends a run badly is filed where the run is, as after a hand-over, so that its issue has the run. */
function filed(span: DerivedSpan, spans: DerivedSpan[]): DerivedSpan {
  if (kindOf(span) !== "step" || !isBadEnding(span.decides?.ending ?? null)) return span;
  const { dimensions, provisional } = lastWordOf(span, spans);
  const { service, environment, operation } = dimensions;
  const former = span.formerOperation ?? span.dimensions.operation;
  return {
    ...span,
    dimensions: { ...span.dimensions, service, environment, operation },
    formerOperation: former === operation ? undefined : former,
    provisional,
  };
}

/** The spans of a trace that filters are matched against. There is always at least one. */
export function entriesOf(trace: TraceSummary, spans: DerivedSpan[], isRunning: boolean): Entry[] {
  const notable = spans.filter((span) => kindOf(span) !== "trace");
  const name = countedName(spans);
  const awaitsNames = isRunning && trace.durationMs < WAIT_FOR_NAMES_MS;
  return (notable.length > 0 ? notable : [headSpanOf(spans)]).map((source) => {
    const asFiled = filed(source, spans);
    const series = seriesOf(trace, asFiled, name);
    if (awaitsNames && asFiled.provisional) series.provisional = true;
    return { source, series };
  });
}

/** A run arrives with its root, though a stricter sampler may have thinned the calls below it. */
export function runWeightOf(spans: DerivedSpan[], lastWord?: DerivedSpan): number | undefined {
  return headSpanOf(spans).dimensions.weight ?? lastWord?.dimensions.weight;
}

/** A run has every chip and mark of its spans, the cause of its ending, and the other values of its last word. */
export function runEntryOf(trace: TraceSummary, spans: DerivedSpan[]): Entry | null {
  const deciding = spans.find(({ decides }) => decides);
  if (!deciding) return null;
  const source = lastWordOf(deciding, spans);
  const blamed = isBadEnding(trace.ending) || trace.ending === "guardrail" ? deciding : undefined;
  const series = seriesOf(trace, source, countedName(spans));
  series.kind = "run";
  series.ending = trace.ending;
  series.outcomes = outcomeBits(isOk(trace) ? ["ok"] : [...trace.chips, ...trace.marks]);
  series.cause = blamed?.cause ?? null;
  series.error_kind = blamed?.outcome.error_kind ?? null;
  series.impact = blamed?.impact ?? null;
  series.streaming = null;
  series.agent_only = null;
  series.unknown_finish = null;
  series.dropped_fields = null;
  series.weight = storedWeight(runWeightOf(spans, source));
  return { source, series };
}
