import { floorTo } from "@/lib/base/time";
import { denominatorOf, filterParams, type TraceFilter } from "@/lib/model/filter";
import { countOutcomes, type OutcomeCounts, type RateName, ratesOf, totalOf } from "@/lib/model/rates";
import { bucketMsFor, resolveTime } from "@/lib/model/time-range";
import type { Histogram, HistogramBucket } from "@/lib/model/types";
import { worstOutcome } from "@/lib/outcome/bits";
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

export async function callHistogram(scope: QueryScope, filter: TraceFilter, maxBuckets: number): Promise<Histogram> {
  const window = resolveTime(filter.time, scope.now);
  const bucketMs = bucketMsFor(window, maxBuckets);
  const first = +floorTo(window.from, bucketMs);
  const buckets = Array.from(
    { length: Math.ceil((+window.to - first) / bucketMs) },
    (_, index): HistogramBucket => ({ start: new Date(first + index * bucketMs), calls: 0, byOutcome: {} }),
  );
  for (const tally of await tallyEntries(scope, filter, { by: ["outcomes"], bucketMs })) {
    // Calls from a clock that runs ahead go in the last bucket, so that the bars add up to the list's count.
    const bucket = buckets[Math.min((+tally.bucket - first) / bucketMs, buckets.length - 1)];
    if (!bucket) continue;
    const outcome = worstOutcome(tally.outcomes);
    bucket.calls += tally.count;
    bucket.byOutcome[outcome] = (bucket.byOutcome[outcome] ?? 0) + tally.count;
  }
  return { bucketMs, buckets };
}
