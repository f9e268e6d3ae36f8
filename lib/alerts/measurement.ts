import { type CauseKey, isOneOf, MISHANDLING_MARKS } from "@/lib/outcome/names";
import type { Series } from "@/lib/traces/entries";
import type { TraceFilter } from "@/lib/traces/filter";
import { soleCause } from "@/lib/traces/filter-terms";
import { outcomeBits } from "@/lib/traces/outcome-bits";
import { floorTo, MINUTE_MS, type TimeWindow } from "@/lib/traces/time-range";
import { defaultDelaySeconds } from "./defaults";
import { isRate } from "./metrics";
import type { Metric } from "./names";
import type { Measurement, Rule } from "./schemas/rule";
import { filtersByEnding } from "./scope";

export type Ending = Pick<Series, "outcomes" | "cause" | "error_kind" | "impact">;

/** What a metric is worked out from. */
export interface Totals {
  /** Before the filter on how they ended. */
  calls: number;
  /** Calls that pass the whole filter. */
  count: number;
  /** Of the counted calls: their cost or their p95. Null where it is not known. */
  amount: number | null;
}

export const NO_CALLS: Totals = { calls: 0, count: 0, amount: null };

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

/** The list's conditions on an ending, applied to counts, so that one query gives both sides of a rate. */
export function endingMatcher({ outcome, cause, error_kind, impact }: TraceFilter): (ending: Ending) => boolean {
  const outcomes = outcomeBits(outcome);
  const mishandlings = outcomeBits(cause.filter((key) => isOneOf(MISHANDLING_MARKS, key)));
  const allows = (values: string[], value: string | null): boolean => values.length === 0 || isOneOf(values, value);
  return (ending) =>
    (outcomes === 0 || (ending.outcomes & outcomes) !== 0) &&
    (allows(cause, ending.cause) || (ending.outcomes & mishandlings) !== 0) &&
    allows(error_kind, ending.error_kind) &&
    allows(impact, ending.impact);
}

export function valueFrom(metric: Metric, { calls, count, amount }: Totals): number | null {
  if (isRate(metric)) return calls > 0 ? count / calls : null;
  return metric === "cost" || metric === "p95_latency" ? amount : count;
}

/** The commonest cause among the counted calls. A filter that takes every ending is about none of them. */
export function leadingCause(filter: TraceFilter, counted: (Ending & { count: number })[]): CauseKey | null {
  if (!filtersByEnding(filter)) return null;
  const named = soleCause(filter);
  if (isOneOf(MISHANDLING_MARKS, named)) return named;
  const counts = new Map<CauseKey, number>();
  for (const { cause, count } of counted) if (cause) counts.set(cause, (counts.get(cause) ?? 0) + count);
  const [leader] = [...counts].sort(([a, first], [b, second]) => second - first || a.localeCompare(b));
  return leader?.[0] ?? named;
}

export function toMeasurement(
  metric: Metric,
  { from, to }: TimeWindow,
  totals: Totals = NO_CALLS,
  { cause, not_reported }: Pick<Measurement, "cause" | "not_reported"> = { cause: null, not_reported: 0 },
): Measurement {
  const { count, calls } = totals;
  return {
    from: from.toISOString(),
    to: to.toISOString(),
    value: valueFrom(metric, totals),
    count,
    calls,
    not_reported,
    cause,
  };
}
