import { outcomeColor } from "@/components/ui/outcome-style";
import { METRIC_INFO } from "@/lib/alerts/metrics";
import type { Metric } from "@/lib/alerts/names";

export function metricColor(metric: Metric): string {
  const { outcome } = METRIC_INFO[metric];
  return outcome ? outcomeColor(outcome) : "var(--color-accent)";
}
