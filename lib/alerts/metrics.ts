import { formatCount, formatDuration, formatExactPercent, formatMoney, formatPercent } from "@/lib/base/format";
import { fromKeys } from "@/lib/base/tables";
import { RATE_NAMES, RATE_OUTCOMES, type RateName } from "@/lib/model/rates";
import type { Outcome } from "@/lib/outcome/names";
import { OUTCOME_INFO } from "@/lib/outcome/names";
import type { Metric } from "./names";

export type Unit = "share" | "calls" | "ms" | "usd";

interface MetricInfo {
  /** In a menu. */
  label: string;
  /** In a sentence. */
  noun: string;
  unit: Unit;
  /** The calls that a rate counts. Without it, the filter says which. */
  outcome?: Outcome;
}

function rate(name: RateName): MetricInfo {
  const outcome = RATE_OUTCOMES[name];
  const label = `${name === "error_rate" ? "Error" : OUTCOME_INFO[outcome].label} rate`;
  return { label, noun: `the ${label.toLowerCase()}`, unit: "share", outcome };
}

export const METRIC_INFO: Record<Metric, MetricInfo> = {
  ...fromKeys(RATE_NAMES, rate),
  matching_rate: { label: "Share of calls that match the filter", noun: "the share of calls", unit: "share" },
  call_count: { label: "Call count", noun: "the number of calls", unit: "calls" },
  p95_latency: { label: "p95 latency", noun: "the p95 latency", unit: "ms" },
  cost: { label: "Cost", noun: "the cost", unit: "usd" },
  silence: { label: "Silence (no calls)", noun: "silence", unit: "calls" },
};

export function isRate(metric: Metric): boolean {
  return METRIC_INFO[metric].unit === "share";
}

/** Whether its value grows with the length of the window. */
export function addsUp(metric: Metric): boolean {
  return ["calls", "usd"].includes(METRIC_INFO[metric].unit);
}

const FORMATS: Record<Unit, (value: number) => string> = {
  share: formatPercent,
  calls: (value) => formatCount(value, "call"),
  ms: formatDuration,
  usd: formatMoney,
};

export function formatValue(metric: Metric, value: number): string {
  return FORMATS[METRIC_INFO[metric].unit](value);
}

const EXACT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 10 });

const LIMIT_FORMATS: Record<Unit, (value: number) => string> = {
  share: formatExactPercent,
  calls: EXACT.format,
  ms: (value) => `${EXACT.format(value / 1000)} s`,
  usd: (value) => `$${EXACT.format(value)}`,
};

/** A threshold or a tick, which must not be rounded. */
export function formatLimit(metric: Metric, value: number): string {
  return LIMIT_FORMATS[METRIC_INFO[metric].unit](value);
}
