import { isChipRate, isRate } from "./metrics";
import type { Measurement, Rule } from "./schemas/rule";

/** `unknown` is too few calls to tell, and `error` a failed query. Neither is good news. */
export type Verdict = "bad" | "good" | "unknown" | "error";

export type Condition = Pick<Rule, "metric" | "direction" | "threshold" | "min_calls">;

/** For these, the lack of calls is the finding. */
export function watchesAbsence({ metric, direction }: Pick<Rule, "metric" | "direction">): boolean {
  return metric === "silence" || direction === "below";
}

export function judge(
  rule: Condition,
  { value, count, calls, not_reported = 0 }: Pick<Measurement, "value" | "count" | "calls"> & Partial<Measurement>,
): Verdict {
  const { metric, direction, threshold } = rule;
  const enough = Math.max(1, rule.min_calls);
  if (metric === "silence") {
    if (count === 0) return "bad";
    return count >= enough ? "good" : "unknown";
  }
  if (direction === "below") return count < threshold ? "bad" : "good";
  // A percentile is taken over the counted calls alone.
  if (value === null || (metric === "p95_latency" ? count : calls) < enough) return "unknown";
  // No rate is above 100%, so that threshold means "every call".
  if (value > threshold || (isRate(metric) && value === 1)) return "bad";
  // A call that does not say how it ended may have been cut off too, so it is no evidence of health.
  return isChipRate(metric) && calls - not_reported < enough ? "unknown" : "good";
}

/** How many calls are known now that were not known then. */
export interface NewCalls {
  sinceLastBreach: number;
  sinceFiring: number;
}

/**
 * When ingest dies, the window drains, and what is left of it can look fine. So a firing alert takes a good
 * measurement as recovery only if new calls brought it about, or enough have come and none in the window is bad.
 */
export function provesRecovery(rule: Condition, { count }: Pick<Measurement, "count">, news: NewCalls): boolean {
  if (watchesAbsence(rule) || news.sinceLastBreach > 0) return true;
  return isRate(rule.metric) && count === 0 && news.sinceFiring >= Math.max(1, rule.min_calls);
}
