import { groupBy } from "@/lib/base/group-by";
import { type CallShape, callSites } from "@/lib/model/call-sites";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { shareOf } from "@/lib/stats/proportion";
import type { Bucket } from "./buckets";
import { rateOf, type SampledCall } from "./sample";

/** Sites with fewer bad calls in the sample are judged together. */
const LEAST_SITE_BAD_CALLS = 5;
/** What a route's own rate costs, so that chance on many routes does not add up to evidence. */
const ROUTE_COST = 1.5;

export type Test = (call: SampledCall) => boolean;

/** The sampled calls of one call site of a route. */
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

function shapeOf({ cell: { dimensions }, maxTokens, inputTokens, stored }: SampledCall): CallShape {
  const { release, model } = dimensions;
  return { release, model, limit: maxTokens, input: inputTokens, output: stored.outputTokens };
}

function bySite(onRoute: SampledCall[]): SampledCall[][] {
  // Runs stay together: which call had the last word follows from how they ended.
  if (onRoute[0]?.ending) return [onRoute];
  const siteOf = callSites(onRoute.map(shapeOf));
  return [...groupBy(onRoute, (call) => siteOf(shapeOf(call))).values()];
}

export function stratify(sample: SampledCall[], { fromMs, toMs }: Bucket): Strata {
  const isDuring: Test = ({ startMs }) => startMs >= fromMs && startMs < toMs;
  const bad = sample.filter((call) => call.bad && isDuring(call));
  const sites = [...groupBy(sample, ({ cell }) => cell.route).values()]
    .flatMap(bySite)
    .filter((calls) => calls.filter((call) => call.bad && isDuring(call)).length >= LEAST_SITE_BAD_CALLS);
  const siteOf = new Map(sites.flatMap((calls, site) => calls.map((call) => [call, site] as const)));
  const groups = groupBy(sample, (call) => siteOf.get(call));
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
