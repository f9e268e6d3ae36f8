import type { TraceFilter } from "@/lib/model/filter";
import type { FilterTerm } from "@/lib/model/filter-terms";
import type { ToolLink } from "@/lib/model/link-templates";
import type { TraceRow, TraceSummary } from "@/lib/model/types";
import type { RunEnding } from "@/lib/outcome/endings";
import type { CauseKey, ErrorKind } from "@/lib/outcome/names";
import type { DerivedSpan, StoredAttributes } from "@/lib/spans/types";
import type { WaterfallRow } from "./waterfall";

// What the trace panel and page are sent. These travel as plain JSON, so they hold no Date.

export interface CauseSummary {
  key: CauseKey;
  title: string;
  summary: string;
}

export interface SpanView extends DerivedSpan {
  traceStartMs: number;
  resource: StoredAttributes;
  senderName: string;
  links: ToolLink[];
  /** Says what the span signalled, where that only steers or pauses its run. */
  controlFlow: string | null;
  /** The span's own cause, then those of its marks. */
  causes: CauseSummary[];
}

export interface RunView {
  ending: RunEnding;
  why: string;
  spanId: string;
  errorKind: ErrorKind | null;
  /** The page of fix steps. */
  fixHref: string | null;
}

export interface TraceView extends Omit<TraceSummary, "startTime"> {
  startMs: number;
  running: boolean;
  /** Null for a trace that is no run. */
  run: RunView | null;
  /** Of the session that the opening span, or else any span, belongs to. */
  sessionHref: string | null;
  links: ToolLink[];
  rows: WaterfallRow[];
  /** Only the span that the trace opens on comes with its detail. */
  opening: SpanView;
}

/** Traces that have a searched id, and that the list's other filters or its range leave out. */
export interface FoundElsewhere {
  traces: TraceRow[];
  /** The filters that the first of them fails. */
  failed: FilterTerm[];
  outOfRange: boolean;
  /** One that lists them. */
  filter: TraceFilter;
}
