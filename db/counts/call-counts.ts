import { denominatorOf, filterParams, type TraceFilter } from "@/lib/model/filter";
import {
  countOutcomes,
  estimateOutcomes,
  type OutcomeCounts,
  type RateName,
  ratesOf,
  totalOf,
} from "@/lib/model/rates";
import { unknownAmong } from "@/lib/model/unknown";
import { type Proportion, proportionOf } from "@/lib/stats/proportion";
import { isSampled } from "@/lib/stats/weights";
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
  /** Weighted, as are the next two. */
  rates: Record<RateName, number | null>;
  /** `matching` of `calls`. */
  share: Proportion;
  /** Those of `calls` whose ending is not known. */
  unknown: Proportion;
  /** `calls` and `counts` before sampling. Null where none was sampled. */
  estimates: { calls: number; counts: OutcomeCounts } | null;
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
  const share = proportionOf(matching?.filter(({ kind }) => kind === "call") ?? all, all);
  const estimates = isSampled(all) ? estimateOutcomes(all) : null;
  const rates = ratesOf(estimates?.counts ?? counts, estimates?.calls ?? calls);
  return { calls, matching: share.bad, endings, counts, rates, share, unknown: unknownAmong(all), estimates };
}
