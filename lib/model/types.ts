import type { CallOutcome } from "@/lib/outcome/bits";
import type { RunEnding } from "@/lib/outcome/endings";
import type { Cause, Chip, ErrorKind, Mark, Outcome } from "@/lib/outcome/names";
import type { DerivedSpan, StoredAttributes } from "@/lib/spans/types";
import type { FacetKey } from "./dimensions";
import type { OwnName } from "./own-dimensions";

export interface TraceSummary {
  traceId: string;
  name: string;
  /** The outermost agent's name or else the route, where the trace's own is only an HTTP request's. Pages show it first. */
  betterName: string | null;
  service: string | null;
  startTime: Date;
  durationMs: number;
  spanCount: number;
  callCount: number;
  inputTokens: number | null;
  outputTokens: number | null;
  chips: Chip[];
  marks: Mark[];
  /** Some span has an error status, whether or not a mark explains it. */
  errored: boolean;
  /** Its root has arrived, and no work is known to go on after it. Stored as `has_root`. */
  isClosed: boolean;
  /** By the spans so far: see `isRunning`. Null for a trace that is no run. */
  ending: RunEnding | null;
  decidingSpanId: string | null;
}

/** The call or failed step that a row stands for: of those matching the filter, the first that ended worst, and unrepaired if any. */
export interface FocusSpan {
  /** The search text is the id of its response. */
  searched?: boolean;
  spanId: string;
  model: string | null;
  provider: string | null;
  cause: Cause | null;
  errorKind: ErrorKind | null;
  outputTokens: number | null;
  maxTokens: number | null;
  impact: DerivedSpan["impact"] | null;
}

export interface TraceRow extends TraceSummary {
  /** How many spans have each of the trace's chips and marks. */
  outcomeCounts: Partial<Record<Outcome, number>>;
  /** How many spans failed with each kind of error. */
  failureCounts: Partial<Record<ErrorKind, number>>;
  /** From `isRunning`, at the time of reading. */
  running: boolean;
  models: string[];
  /** This and the next four are the run's under a filter on `ending`, and otherwise those of the focus. */
  model: string | null;
  environment: string | null;
  release: string | null;
  user: string | null;
  session: string | null;
  /** The same entry's kept attributes, where the project has dimensions of its own and only those. */
  kept?: Record<string, string | null>;
  /** How many it stands for, where it was sampled. */
  weight: number;
  focus: FocusSpan | null;
  /** The span that decided the run's ending, if it is a call or ended badly itself. */
  deciding: (FocusSpan & { outcomes: Outcome[] }) | null;
}

export const SORT_KEYS = ["time", "duration", "tokens"] as const;
export interface TraceSort {
  key: (typeof SORT_KEYS)[number];
  descending: boolean;
}

export interface TracePage {
  traces: TraceRow[];
  nextCursor: string | null;
  previousCursor: string | null;
}

export interface DetailSpan extends DerivedSpan {
  /** Into `TraceDetail.resources`. */
  resourceIndex: number;
}

export interface TraceDetail extends TraceSummary {
  /** By start time, then id. */
  spans: DetailSpan[];
  resources: StoredAttributes[];
}

export interface FacetValue {
  value: string;
  traces: number;
}

export interface TraceCounts {
  /** Traces that match the whole filter. */
  total: number;
  /** Each facet is counted under every filter but its own, most traces first. Values with no trace are left out. */
  facets: Record<FacetKey, FacetValue[]>;
  /** In the project's order. */
  ownFacets: OwnFacet[];
}

export interface OwnFacet {
  name: OwnName;
  values: FacetValue[];
  /** Why the values' counts may fall short of their lists, and are not to be shown. */
  doubt: "catching_up" | "overflowed" | null;
}

export interface HistogramBucket {
  start: Date;
  /** The calls or runs that match the filter. */
  count: number;
  /** Runs by their ending, or calls by their most serious chip or mark. Calls with none are `clean`. */
  parts: Partial<Record<CallOutcome | RunEnding, number>>;
}

export interface Histogram {
  unit: "call" | "run";
  bucketMs: number;
  /** Every bucket of the window, empty ones too. */
  buckets: HistogramBucket[];
}
