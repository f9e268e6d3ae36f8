import type { TraceFilter } from "@/lib/model/filter";
import type { RunEnding } from "@/lib/outcome/endings";
import type { Interval } from "@/lib/stats/interval";
import type { Proportion } from "@/lib/stats/proportion";

export const VERDICTS = ["pass", "fail", "wait"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** Why the verdict is what it is. The first is a pass, the second a fail, and the rest wait. */
export const REASONS = [
  "within_margin",
  "worse",
  "no_runs",
  "no_baseline",
  "no_common_route",
  "unknown_endings",
  "new_route",
  "rose_later",
  "one_service_worse",
  "baseline_replaced",
  "too_few_runs",
] as const;
export type Reason = (typeof REASONS)[number];

/** `same_time`: most of the candidate's runs had the baseline's beside them. Otherwise it is `before_after`. */
export const BASES = ["same_time", "before_after"] as const;
export type Basis = (typeof BASES)[number];

export interface CompareRequest {
  /** `release`, `model`, `prompt_version`, or `attr.<key>` for a dimension of the project's own. */
  by: string;
  candidate: string;
  /** Null takes the value that served most of the other runs on the candidate's routes. */
  baseline: string | null;
  margin: number;
  filter: TraceFilter;
}

/** Some of a side's runs. Show it with `shareOf` or `formatProportion`. */
export interface RunRate extends Proportion {
  /** At 95%, for this rate alone at one look. The verdict does not rest on it. */
  interval: Interval;
  /** Lists the `bad` runs. */
  filter: TraceFilter;
}

/** Each is null where it is not known. */
export interface PerRun {
  inputTokens: number | null;
  outputTokens: number | null;
  /** Null too where any run has no price. */
  costUsd: number | null;
  /** These two are of the newest 2,000 runs. */
  medianMs: number | null;
  p95Ms: number | null;
}

export interface Side {
  /** Null only for a baseline that was neither given nor found. */
  value: string | null;
  /** Finished runs that arrived. */
  runs: number;
  /** Lists them. */
  filter: TraceFilter;
  bad: RunRate;
  unknown: RunRate;
  /** Those that either side has, in the same order on both. */
  endings: (RunRate & { ending: RunEnding })[];
  perRun: PerRun;
}

export interface Route {
  service: string | null;
  operation: string | null;
}

export interface RouteDifference extends Route {
  /** The bad runs. The baseline's `total` is 0 on a route that only the candidate serves. */
  candidate: RunRate;
  baseline: RunRate;
}

/** The candidate's rate of bad runs less the baseline's, on the candidate's mix of routes and times. */
export interface Difference {
  estimate: number;
  /** At 95%, however often it is asked for. */
  atMost: number;
}

export interface Judgement {
  verdict: Verdict;
  reason: Reason;
  /** Both are null where there is nothing to compare. */
  basis: Basis | null;
  difference: Difference | null;
}

export interface Comparison extends Judgement {
  by: string;
  margin: number;
  /** As applied: without what would bias the count. */
  filter: TraceFilter;
  sentence: string;
  /** What else the reader should know, each a sentence or two. */
  notes: string[];
  candidate: Side;
  baseline: Side;
  /** The candidate's routes that differ most, first the one that differs by most bad runs. */
  routes: RouteDifference[];
  /** The values of `by` that have runs under the filter, most first. */
  values: { value: string; runs: number }[];
}
