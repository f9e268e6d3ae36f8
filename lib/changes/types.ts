import type { TraceFilter } from "@/lib/model/filter";
import type { OwnName } from "@/lib/model/own-dimensions";
import type { RunEnding } from "@/lib/outcome/endings";
import type { CauseKey, Outcome } from "@/lib/outcome/names";
import type { Proportion } from "@/lib/stats/proportion";
import { COUNTED_DIMENSIONS, type StoredCall } from "./source";

export const FINDING_DIMENSIONS = [...COUNTED_DIMENSIONS, "user", "max_tokens", "input_tokens"] as const;
export type FindingDimension = (typeof FINDING_DIMENSIONS)[number] | OwnName;
export type NamedDimension = Exclude<FindingDimension, "max_tokens" | "input_tokens">;

/** Exact counts, with the filter that lists the bad calls' traces. */
export interface LinkedRate extends Proportion {
  filter: TraceFilter;
}

export interface Comparison {
  /** "on summarize", or empty for all of the filter's calls. */
  where: string;
  before: LinkedRate;
  during: LinkedRate;
}

export interface Finding extends Comparison {
  dimension: FindingDimension;
  /** The suspect value: the new one, where it changed. */
  value: string;
  /** "On summarize, max_tokens went from 1024 to 256 with release v42." */
  claim: string;
  /** The rise with its numbers and its time in UTC, then the claim. */
  sentence: string;
}

export interface ExampleCall extends Omit<StoredCall, "seriesId" | "firstModel"> {
  values: Record<FindingDimension, string | null>;
  outcomes: Outcome[];
  /** Of a run. */
  ending?: RunEnding | null;
}

/** A cause behind a rise in failures, with the exact count of its calls or runs during the rise. */
export interface NamedCause {
  cause: CauseKey;
  /** "Anthropic overloaded". */
  phrase: string;
  count: number;
  filter: TraceFilter;
}

/** A rise. Its own comparison is the first finding's, or that of the traffic that rose when nothing explains it. */
export interface Change extends Comparison {
  /** What rose: "Truncated", "Runs that ended as Step limit". */
  label: string;
  onset: Date;
  /** Null until good calls prove it over. */
  end: Date | null;
  /** Its routes had no calls from this time up to the onset, so it may have begun earlier. */
  gapFrom: Date | null;
  /** The bad calls stopped at this time, but too few good ones have come since to prove it over. */
  quietFrom: Date | null;
  /** Most first. Only a rise in failures has any. */
  causes: NamedCause[];
  /** The rise with its causes, its numbers and its time in UTC. */
  sentence: string;
  /** Best first. Empty when the rise is everywhere and nothing arrived with it. */
  findings: Finding[];
  examples: { good: ExampleCall; bad: ExampleCall } | null;
}
