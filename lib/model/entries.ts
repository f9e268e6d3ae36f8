import { outcomeBits } from "@/lib/outcome/bits";
import type { Cause, ErrorKind } from "@/lib/outcome/names";
import type { DerivedSpan, Impact } from "@/lib/spans/types";
import { headSpanOf, isOk } from "./summarize";
import type { TraceSummary } from "./types";

/** A `step` is a tool, embedding or guardrail that ended badly. A `trace` stands in for a trace that has nothing else. */
export type EntryKind = "call" | "step" | "trace";

/** The values, few enough to count by, that entries share. Named as in filters and the database. */
export interface Series {
  kind: EntryKind;
  outcomes: number;
  cause: Cause | null;
  error_kind: ErrorKind | null;
  impact: Impact | null;
  streaming: boolean | null;
  service: string | null;
  environment: string | null;
  release: string | null;
  operation: string | null;
  prompt_version: string | null;
  trace_name: string | null;
  model: string | null;
  provider: string | null;
  sender: string | null;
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

/** The spans of a trace that filters are matched against. There is always at least one. */
export function entriesOf(trace: TraceSummary, spans: DerivedSpan[]): Entry[] {
  const notable = spans.filter((span) => kindOf(span) !== "trace");
  const okBit = isOk(trace) ? outcomeBits(["ok"]) : 0;
  return (notable.length > 0 ? notable : [headSpanOf(spans)]).map((source) => ({
    source,
    series: {
      kind: kindOf(source),
      outcomes: okBit | outcomeBits(source.chips) | outcomeBits(source.marks),
      cause: source.cause,
      error_kind: source.outcome.error_kind ?? null,
      impact: source.impact ?? null,
      streaming: source.streaming ?? null,
      service: source.dimensions.service ?? null,
      environment: source.dimensions.environment ?? null,
      release: source.dimensions.release ?? null,
      operation: source.dimensions.operation ?? null,
      prompt_version: source.dimensions.promptVersion ?? null,
      trace_name: trace.name || null,
      model: source.model ?? null,
      provider: source.provider ?? null,
      sender: source.sender ?? null,
      unknown_finish: source.unknownFinishWord ?? null,
      dropped_fields: source.droppedFields?.join(",") || null,
    },
  }));
}
