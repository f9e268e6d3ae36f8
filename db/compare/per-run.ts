import type { PerRun } from "@/lib/compare/types";
import type { TraceFilter } from "@/lib/model/filter";
import { type Spending, spendOf } from "@/lib/prices/cost";
import { quantilesOf, sumOf } from "@/lib/stats/lists";
import { type Counted, weightOf } from "@/lib/stats/weights";
import type { QueryScope } from "../core/scope";
import { fromMatchingEntries, select } from "../counts/selection";

/** Durations are in no stored count, so each is looked up. */
const MOST_TIMED = 2000;

/** What one of a filter's runs takes. `tallies` are the counts of those runs. */
export async function readPerRun(
  scope: QueryScope,
  filter: TraceFilter,
  tallies: (Spending & Counted)[],
): Promise<PerRun> {
  const runs = sumOf(tallies, weightOf);
  if (runs === 0) return { inputTokens: null, outputTokens: null, costUsd: null, medianMs: null, p95Ms: null };
  const durations = await scope.db.reader<{ value: number; weight: number }[]>`
    select e.trace_duration_ms::float8 as value, greatest(s.weight, 1)::float8 as weight
    ${fromMatchingEntries(scope, await select(scope, filter))}
    order by e.start_time desc limit ${MOST_TIMED}`;
  const [medianMs = null, p95Ms = null] = quantilesOf(durations, [0.5, 0.95]);
  const { usd, tokens, unpricedTokens } = spendOf(tallies);
  const mean = (key: keyof Spending): number | null =>
    tokens > 0 ? sumOf(tallies, (one) => one[key] ?? 0) / runs : null;
  return {
    inputTokens: mean("input_tokens"),
    outputTokens: mean("output_tokens"),
    costUsd: usd === null || tokens === 0 || unpricedTokens > 0 ? null : usd / runs,
    medianMs,
    p95Ms,
  };
}
