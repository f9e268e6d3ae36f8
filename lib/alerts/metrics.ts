import { formatCount, formatDuration, formatExactPercent, formatMoney, formatPercent } from "@/lib/base/format";
import { fromKeys } from "@/lib/base/tables";
import { RATE_NAMES, RATE_OUTCOMES, type RateName } from "@/lib/model/rates";
import type { CountUnit } from "@/lib/model/units";
import type { Outcome } from "@/lib/outcome/names";
import { OUTCOME_INFO } from "@/lib/outcome/names";
import type { Metric } from "./names";

export type Unit = "share" | "calls" | "ms" | "usd";

type Names = Pick<MetricInfo, "label" | "noun">;

interface MetricInfo {
  /** In a menu. */
  label: string;
  /** In a sentence. */
  noun: string;
  /** The same for a filter with an `ending`. A metric without them counts calls alone. */
  ofRuns?: Names;
  unit: Unit;
  /** The calls that a rate counts. Without it, the filter says which. */
  outcome?: Outcome;
}

function rate(name: RateName): MetricInfo {
  const outcome = RATE_OUTCOMES[name];
  const label = `${name === "error_rate" ? "Error" : OUTCOME_INFO[outcome].label} rate`;
  return { label, noun: `the ${label.toLowerCase()}`, unit: "share", outcome };
}

const BAD_RUN_RATE: Names = { label: "Bad run rate", noun: "the share of runs that end badly" };
const COST: Names = { label: "Cost", noun: "the cost" };

export const METRIC_INFO: Record<Metric, MetricInfo> = {
  ...fromKeys(RATE_NAMES, rate),
  bad_run_rate: { ...BAD_RUN_RATE, unit: "share", ofRuns: BAD_RUN_RATE },
  matching_rate: {
    label: "Share of calls that match the filter",
    noun: "the share of calls",
    unit: "share",
    ofRuns: { label: "Share of runs that match the filter", noun: "the share of runs" },
  },
  call_count: {
    label: "Call count",
    noun: "the number of calls",
    unit: "calls",
    ofRuns: { label: "Run count", noun: "the number of runs" },
  },
  p95_latency: { label: "p95 latency", noun: "the p95 latency", unit: "ms" },
  cost: { ...COST, unit: "usd", ofRuns: { ...COST, noun: "the cost of runs" } },
  silence: {
    label: "Silence (no calls)",
    noun: "silence",
    unit: "calls",
    ofRuns: { label: "Silence (no runs)", noun: "silence" },
  },
};

export function namesOf(metric: Metric, unit: CountUnit): Names {
  return (unit === "run" && METRIC_INFO[metric].ofRuns) || METRIC_INFO[metric];
}

export function isRate(metric: Metric): boolean {
  return METRIC_INFO[metric].unit === "share";
}

/** Whether a rule on it can ask for `only_if_unusual`. */
export function hasUsual(metric: Metric): boolean {
  return isRate(metric) || metric === "silence";
}

/** Whether its value grows with the length of the window. */
export function addsUp(metric: Metric): boolean {
  return ["calls", "usd"].includes(METRIC_INFO[metric].unit);
}

const FORMATS: Record<Unit, (value: number, unit: CountUnit) => string> = {
  share: formatPercent,
  calls: (value, unit) => formatCount(value, unit),
  ms: formatDuration,
  usd: formatMoney,
};

export function formatValue(metric: Metric, value: number, unit: CountUnit): string {
  return FORMATS[METRIC_INFO[metric].unit](value, unit);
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
