import { groupBy } from "@/lib/base/group-by";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { shareOf } from "@/lib/stats/proportion";
import type { Bucket } from "./history";
import { rateOf, type SampledCall } from "./sample";

/** Routes with fewer bad calls in the sample are judged together. */
const LEAST_ROUTE_BAD_CALLS = 5;
/** What a route's own rate costs, so that chance on many routes does not add up to evidence. */
const ROUTE_COST = 1.5;

export type Test = (call: SampledCall) => boolean;

/** One route's sampled calls. */
export interface Stratum {
  calls: SampledCall[];
  before: SampledCall[];
  during: SampledCall[];
  /** Of `during`. */
  bad: SampledCall[];
}

export interface Strata {
  strata: Stratum[];
  isDuring: Test;
  hasEnded: boolean;
  /** How well a test parts a route's bad calls from its good ones, over baseline and rise together. */
  fitOn(stratum: Stratum, test: Test): number;
}

export function stratify(sample: SampledCall[], { fromMs, toMs }: Bucket): Strata {
  const isDuring: Test = ({ startMs }) => startMs >= fromMs && startMs < toMs;
  const bad = sample.filter((call) => call.bad && isDuring(call));
  const badByRoute = groupBy(bad, ({ cell }) => cell.route);
  const groups = groupBy(sample, ({ cell: { route } }) =>
    (badByRoute.get(route)?.length ?? 0) >= LEAST_ROUTE_BAD_CALLS ? route : null,
  );
  // A sampled call is one piece of evidence, however many it stands for.
  const scale = Math.max(1, rateOf(bad).bad / Math.max(1, bad.length));

  function fitOn({ calls }: Stratum, test: Test): number {
    const [inside, outside] = [
      { bad: 0, total: 0 },
      { bad: 0, total: 0 },
    ];
    for (const call of calls) {
      const side = test(call) ? inside : outside;
      side.total += call.weight;
      if (call.bad) side.bad += call.weight;
    }
    // A route that only wandered is not evidence, however many calls it has.
    if (shareOf(inside) < 1.5 * shareOf(outside)) return 0;
    return Math.max(0, evidenceOfHigher(inside, outside) / scale - ROUTE_COST);
  }

  const strata = [...groups.values()].map((calls) => ({
    calls,
    before: calls.filter(({ startMs }) => startMs < fromMs),
    during: calls.filter(isDuring),
    bad: calls.filter((call) => call.bad && isDuring(call)),
  }));
  return { strata, isDuring, hasEnded: Number.isFinite(toMs), fitOn };
}
