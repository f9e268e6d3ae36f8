import { DASH, formatEstimate, formatNumber, formatPercent } from "@/lib/base/format";
import { doubtOf, formatInterval, perRunRows, routeLabel } from "@/lib/compare/figures";
import type { PerRun } from "@/lib/compare/types";
import { UNKNOWN_ENDINGS } from "@/lib/model/unknown";
import { ENDING_INFO } from "@/lib/outcome/endings";
import { sumOf } from "@/lib/stats/lists";
import type { Details, Reply } from "./reply";

type Side = Details["candidate"];
type Rate = Side["bad_rate"];

/** A longer name pushes its own row along, and not the whole table. */
const MAX_COLUMN_WIDTH = 44;

function table(rows: string[][]): string[] {
  const widthOf = (column: number): number =>
    Math.min(MAX_COLUMN_WIDTH, Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const padded = (row: string[]): string[] => row.map((cell, column) => cell.padEnd(widthOf(column)));
  return ["", ...rows.map((row) => padded(row).join("   ").trimEnd())];
}

function rateCell(rate: Rate | undefined): string {
  if (rate?.rate == null) return DASH;
  const share = formatEstimate(formatPercent(rate.rate), rate.estimated);
  return `${share} (${formatInterval(rate)}), ${formatNumber(rate.count)} of ${formatNumber(rate.runs)}`;
}

function badCell({ unknown, runs, endings }: Side, rate: Rate): string {
  const unknownShare = sumOf(endings, (one) => (UNKNOWN_ENDINGS.includes(one.ending) ? (one.rate ?? 0) : 0));
  const doubt = rate.runs > 0 && doubtOf(unknown === runs ? 1 : unknownShare);
  return doubt === "blind" ? "Not known" : `${doubt ? "≥ " : ""}${rateCell(rate)}`;
}

function perRunOf({ per_run: run }: Side): PerRun {
  const { input_tokens: inputTokens, output_tokens: outputTokens, cost_usd: costUsd } = run;
  return { inputTokens, outputTokens, costUsd, medianMs: run.median_ms, p95Ms: run.p95_ms };
}

function tables({ candidate, baseline, routes }: Details): string[] {
  if (candidate.runs === 0) return [];
  const names = [candidate.value ?? DASH, baseline.value ?? "No baseline"];
  const endings = candidate.endings.map((rate, at) => [
    ENDING_INFO[rate.ending].label,
    rateCell(rate),
    rateCell(baseline.endings[at]),
  ]);
  const byRoute = routes.map((route) => [
    routeLabel(route),
    badCell(candidate, route.candidate),
    badCell(baseline, route.baseline),
  ]);
  return table([
    ["Ending (95% interval)", ...names],
    ["Ended badly", badCell(candidate, candidate.bad_rate), badCell(baseline, baseline.bad_rate)],
    ...endings,
    [],
    ["For a run", ...names],
    ...perRunRows(perRunOf(candidate), perRunOf(baseline)).map(([label, own, other, change]) => [
      label,
      change === DASH ? own : `${own} (${change})`,
      other,
    ]),
    [],
    ["Bad runs by route", ...names],
    ...byRoute,
  ]);
}

/** What `/compare` shows, as text. */
export function reportLines({ verdict, sentence, details }: Reply): string[] {
  const headline = `${verdict.toUpperCase()}: ${sentence}`;
  if (!details) return [headline];
  const { notes, past_retention: past, candidate, link } = details;
  return [
    headline,
    ...[...notes, ...(past ? [past.note] : [])].map((note) => `Note: ${note}`),
    ...tables(details),
    "",
    ...(candidate.bad > 0 ? [`Bad runs: ${candidate.bad_rate.link}`] : []),
    `Comparison: ${link}`,
  ];
}
