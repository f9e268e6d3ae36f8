import { METRIC_INFO } from "./metrics";
import type { Metric } from "./names";
import type { RuleFields } from "./schemas/rule";

/** What a rule gets for each field that is left out. */
export const RULE_DEFAULTS = {
  direction: "above",
  window_minutes: 5,
  for_minutes: 0,
  // Short, but enough that a second evaluation must agree.
  resolve_after_seconds: 3,
  delay_seconds: null,
  repeat_minutes: 240,
  only_if_unusual: false,
  once_per_incident: false,
  severity: "warning",
  group_by: null,
  filter: "",
  enabled: true,
  channel_ids: [],
} as const satisfies Partial<RuleFields>;

/** A rate or a percentile of a handful of calls means little. A count or a sum always means what it says. */
export function defaultMinCalls(metric: Metric): number {
  const { unit } = METRIC_INFO[metric];
  return unit === "share" || unit === "ms" ? 20 : 1;
}

/** Whoever evaluates more often wants to hear sooner. The least is the pause between an OpenTelemetry SDK's batches. */
export function defaultDelaySeconds(intervalSeconds: number): number {
  return Math.min(60, Math.max(5, 2 * intervalSeconds));
}

/** For a rate: calm enough for production, where a healthy service stays near 1%. */
export const SENSIBLE = { threshold: 0.05, window_minutes: 30, min_calls: 60, resolve_after_seconds: 300 } as const;
