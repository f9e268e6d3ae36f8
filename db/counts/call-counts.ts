import { denominatorOf, filterParams, type TraceFilter } from "@/lib/model/filter";
import { countOutcomes, type OutcomeCounts, type RateName, ratesOf, totalOf } from "@/lib/model/rates";
import type { QueryScope } from "../core/scope";
import { type TallyOptions, tallyEntries } from "./tally";

export interface CallMetrics {
  /** The denominator: calls that pass every filter except those on how they ended. */
  calls: number;
  /** Calls that pass the whole filter. */
  matching: number;
  /** Only under a filter on how spans ended: the matching calls by impact, and the matching failed steps. */
  endings: { final: number; repaired: number; steps: number } | null;
  /** Of `calls`. */
  counts: OutcomeCounts;
  rates: Record<RateName, number | null>;
}

export async function callMetrics(
  scope: QueryScope,
  filter: TraceFilter,
  { history }: Pick<TallyOptions<never>, "history"> = {},
): Promise<CallMetrics> {
  const denominator = denominatorOf(filter);
  const narrows = `${filterParams(denominator)}` !== `${filterParams(filter)}`;
  const [all, matching] = await Promise.all([
    tallyEntries(scope, denominator, { by: ["outcomes"], history }),
    narrows ? tallyEntries(scope, filter, { by: ["kind", "impact"], unit: ["call", "step"], history }) : null,
  ]);
  const [calls, counts] = [totalOf(all), countOutcomes(all)];
  const where = (key: "kind" | "impact", value: string): number =>
    totalOf(matching?.filter((tally) => tally[key] === value) ?? []);
  const endings = matching && {
    final: where("impact", "final"),
    repaired: where("impact", "repaired"),
    steps: where("kind", "step"),
  };
  return { calls, matching: matching ? where("kind", "call") : calls, endings, counts, rates: ratesOf(counts, calls) };
}
