import { floorTo, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { isOneOf } from "@/lib/base/values";
import { ENDING_KEYS, type EndingKey } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import type { ValuesFor } from "@/lib/model/matcher";
import { CAUSE_MARKS, type CauseKey } from "@/lib/outcome/names";
import { type Proportion, shareOf, withWeights } from "@/lib/stats/proportion";
import { type Counted, weightOf } from "@/lib/stats/weights";
import { defaultDelaySeconds } from "./defaults";
import { isRate } from "./metrics";
import type { Metric } from "./names";
import type { Measurement, Rule } from "./schemas/rule";
import { filtersByEnding } from "./scope";

export type EndingValues = ValuesFor<EndingKey>;
export const ENDING_COLUMNS: (keyof EndingValues)[] = ENDING_KEYS.map((key) => (key === "outcome" ? "outcomes" : key));

/** What the weights of sampled calls add to each count, and what their squares add. All 0 without sampling. */
export const NO_WEIGHTS = {
  ...{ unseen_calls: 0, unseen_count: 0, unseen_known_calls: 0, unseen_known_count: 0 },
  ...{ squares_calls: 0, squares_count: 0 },
};
type AddedWeights = typeof NO_WEIGHTS;

/** What a metric is worked out from. Those of neighbouring windows add up, but for a p95. */
export interface Totals extends AddedWeights {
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
  ...NO_WEIGHTS,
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

/** The counted calls, of all. */
export function countedShare(totals: Totals): Proportion {
  const { count, calls, unseen_count, unseen_calls } = totals;
  if (unseen_calls === 0) return { bad: count, total: calls };
  const squares = { badSquares: count + totals.squares_count, totalSquares: calls + totals.squares_calls };
  return withWeights(count, calls, { bad: count + unseen_count, total: calls + unseen_calls, ...squares });
}

export type Counts = Pick<Measurement, "count" | "calls" | "weighted">;

export function toCounts({ bad, total, weighted: sums }: Proportion): Counts {
  if (!sums) return { count: bad, calls: total };
  const squares = { count_squares: sums.badSquares, calls_squares: sums.totalSquares };
  return { count: bad, calls: total, weighted: { count: sums.bad, calls: sums.total, ...squares } };
}

export function toProportion({ count, calls, weighted: sums }: Counts): Proportion {
  if (!sums) return { bad: count, total: calls };
  const squares = { badSquares: sums.count_squares, totalSquares: sums.calls_squares };
  return { bad: count, total: calls, weighted: { bad: sums.count, total: sums.calls, ...squares } };
}

function knownRateOf({ known_count, known_calls, unseen_known_count, unseen_known_calls }: Totals): number {
  // A sliding sum of fractions is a little off, and none and all must be exact.
  if (known_count === 0 || known_count === known_calls) return known_count / known_calls;
  return (known_count + unseen_known_count) / (known_calls + unseen_known_calls);
}

export function valueFrom(metric: Metric, totals: Totals): number | null {
  const { calls, count, amount } = totals;
  if (isRate(metric)) return calls > 0 ? shareOf(countedShare(totals)) : null;
  if (metric === "cost") return calls > 0 && unpricedShare(totals) < 1 ? amount : null;
  if (metric === "p95_latency") return count > 0 ? amount : null;
  return count;
}

export function valuesFrom(metric: Metric, totals: Totals): Values {
  const { count, calls, not_reported, hidden, known_calls, known_count, evidence_calls } = totals;
  const knownRate = isRate(metric) && known_calls > 0 ? knownRateOf(totals) : null;
  const values: Values = {
    ...{ value: valueFrom(metric, totals), count, calls, not_reported, evidence_calls },
    known: hidden > 0 ? { value: knownRate, count: known_count, calls: known_calls } : null,
    unpriced_share: unpricedShare(totals),
  };
  if (totals.unseen_calls === 0) return values;
  const known = values.known && { ...values.known, weighted: known_calls + totals.unseen_known_calls };
  return { ...values, known, ...toCounts(countedShare(totals)) };
}

/** The commonest cause among the counted calls. A filter that takes every ending is about none of them. */
export function leadingCause(filter: TraceFilter, counted: (EndingValues & Counted)[]): CauseKey | null {
  if (!filtersByEnding(filter)) return null;
  const named = soleCause(filter);
  if (isOneOf(CAUSE_MARKS, named)) return named;
  const counts = new Map<CauseKey, number>();
  for (const row of counted) if (row.cause) counts.set(row.cause, (counts.get(row.cause) ?? 0) + weightOf(row));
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
