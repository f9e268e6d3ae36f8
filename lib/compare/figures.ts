// The figures that the page and `lastword check` both show.
import { DASH, formatDuration, formatMoney, formatNumber, formatPercent } from "@/lib/base/format";
import { NO_VALUE } from "@/lib/model/filter";
import { manyUnreported } from "@/lib/model/rates";
import type { Interval } from "@/lib/stats/interval";
import type { PerRun, Route } from "./types";

/** One run often costs a fraction of a cent. */
function formatSmallMoney(usd: number | null): string {
  return usd && usd < 1 ? `$${usd.toLocaleString("en-US", { maximumSignificantDigits: 2 })}` : formatMoney(usd);
}

const PER_RUN: [key: keyof PerRun, label: string, format: (value: number | null) => string][] = [
  ["inputTokens", "Input tokens", formatNumber],
  ["outputTokens", "Output tokens", formatNumber],
  ["costUsd", "Cost", formatSmallMoney],
  ["medianMs", "Median latency", formatDuration],
  ["p95Ms", "p95 latency", formatDuration],
];

function formatChange(value: number | null, before: number | null): string {
  if (value === null || !before) return DASH;
  const percent = Math.round(100 * (value / before - 1));
  return percent === 0 ? "0%" : `${percent > 0 ? "+" : "−"}${formatNumber(Math.abs(percent))}%`;
}

export type PerRunRow = [label: string, candidate: string, baseline: string, change: string];

export function perRunRows(candidate: PerRun, baseline: PerRun): PerRunRow[] {
  return PER_RUN.map(([key, label, format]) => [
    label,
    format(candidate[key]),
    format(baseline[key]),
    formatChange(candidate[key], baseline[key]),
  ]);
}

export function formatInterval({ low, high }: Interval): string {
  return `${formatPercent(low)} to ${formatPercent(high)}`;
}

export function routeLabel({ service, operation }: Route): string {
  return `${operation ?? NO_VALUE}${service ? ` (${service})` : ""}`;
}

/** A rate of bad runs is only a floor where many endings are unknown, and says nothing where all are. */
export function doubtOf(unknownShare: number): "floor" | "blind" | null {
  if (unknownShare === 1) return "blind";
  return manyUnreported(unknownShare, 1) ? "floor" : null;
}
