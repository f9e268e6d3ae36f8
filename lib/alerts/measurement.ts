import { floorTo, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { isOneOf } from "@/lib/base/values";
import { ENDING_KEYS, type EndingKey } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import type { ValuesFor } from "@/lib/model/matcher";
import { CAUSE_MARKS, type CauseKey } from "@/lib/outcome/names";
import { defaultDelaySeconds } from "./defaults";
import { isRate } from "./metrics";
import type { Metric } from "./names";
import type { Measurement, Rule } from "./schemas/rule";
import { filtersByEnding } from "./scope";

export type EndingValues = ValuesFor<EndingKey>;
export const ENDING_COLUMNS: (keyof EndingValues)[] = ENDING_KEYS.map((key) => (key === "outcome" ? "outcomes" : key));

/** What a metric is worked out from. Those of neighbouring windows add up, but for a p95. */
export interface Totals {
  /** Before the filter on how they ended. */
  calls: number;
  /** Calls that pass the whole filter. */
  count: number;
  /** Of the counted calls: their cost or their p95. */
  amount: number;
  not_reported: number;
  /** Calls that might have been counted, had they said how they ended. */
  hidden: number;
  /** `calls` and `count` among the calls with a known ending. */
  known_calls: number;
  known_count: number;
  evidence_calls: number;
  /** For a cost: the counted calls that must have spent tokens, and the tokens that they report. */
  billed_calls: number;
  tokens: number;
  unpriced_tokens: number;
}

export const NO_CALLS: Totals = {
  ...{ calls: 0, count: 0, amount: 0, not_reported: 0, hidden: 0, known_calls: 0, known_count: 0, evidence_calls: 0 },
  ...{ billed_calls: 0, tokens: 0, unpriced_tokens: 0 },
};

/** A measurement without its place in time: all that a verdict rests on. */
export type Values = Omit<Measurement, "from" | "to" | "at" | "cause">;

/** Ends on a whole second, a little in the past, since exporters send spans in batches. */
export function windowAt(
  rule: Pick<Rule, "window_minutes" | "delay_seconds">,
  now: Date,
  intervalSeconds: number,
): TimeWindow {
  const to = floorTo(+now - (rule.delay_seconds ?? defaultDelaySeconds(intervalSeconds)) * 1000, 1000);
  return { from: new Date(+to - rule.window_minutes * MINUTE_MS), to };
}

export function windowOf({ from, to }: Pick<Measurement, "from" | "to">): TimeWindow {
  return { from: new Date(from), to: new Date(to) };
}

/** Calls that report no tokens at all were not free. */
function unpricedShare({ billed_calls, tokens, unpriced_tokens }: Totals): number {
  return tokens > 0 ? unpriced_tokens / tokens : Number(billed_calls > 0);
}

export function valueFrom(metric: Metric, totals: Totals): number | null {
  const { calls, count, amount } = totals;
  if (isRate(metric)) return calls > 0 ? count / calls : null;
  if (metric === "cost") return calls > 0 && unpricedShare(totals) < 1 ? amount : null;
  if (metric === "p95_latency") return count > 0 ? amount : null;
  return count;
}

export function valuesFrom(metric: Metric, totals: Totals): Values {
  const { count, calls, not_reported, hidden, known_calls, known_count, evidence_calls } = totals;
  const knownRate = isRate(metric) && known_calls > 0 ? known_count / known_calls : null;
  return {
    ...{ value: valueFrom(metric, totals), count, calls, not_reported, evidence_calls },
    known: hidden > 0 ? { value: knownRate, count: known_count, calls: known_calls } : null,
    unpriced_share: unpricedShare(totals),
  };
}

/** The commonest cause among the counted calls. A filter that takes every ending is about none of them. */
export function leadingCause(filter: TraceFilter, counted: (EndingValues & { count: number })[]): CauseKey | null {
  if (!filtersByEnding(filter)) return null;
  const named = soleCause(filter);
  if (isOneOf(CAUSE_MARKS, named)) return named;
  const counts = new Map<CauseKey, number>();
  for (const { cause, count } of counted) if (cause) counts.set(cause, (counts.get(cause) ?? 0) + count);
  const [leader] = [...counts].sort(([a, first], [b, second]) => second - first || a.localeCompare(b));
  return leader?.[0] ?? named;
}

export function toMeasurement(
  metric: Metric,
  { from, to }: TimeWindow,
  totals: Totals = NO_CALLS,
  cause: CauseKey | null = null,
): Measurement {
  return { from: from.toISOString(), to: to.toISOString(), at: "end", ...valuesFrom(metric, totals), cause };
}
