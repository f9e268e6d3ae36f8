import { evidenceOfHigher } from "@/lib/stats/compare";
import { remainder } from "@/lib/stats/proportion";
import type { Bucket } from "./buckets";
import type { Rise } from "./rise";
import { rateOf, type SampledCall } from "./sample";

/** Where the calls on one side are worst against those on the other, as the position of the first call of the later side. */
function bestSplit(calls: SampledCall[], within: Bucket, worseSide: "earlier" | "later"): number | undefined {
  const [all, earlier] = [rateOf(calls), { bad: 0, total: 0 }];
  let [best, most]: [number | undefined, number] = [undefined, 0];
  calls.forEach(({ startMs, weight, bad }, position) => {
    if (startMs >= within.fromMs && startMs < within.toMs) {
      const later = remainder(all, earlier);
      const evidence = worseSide === "later" ? evidenceOfHigher(later, earlier) : evidenceOfHigher(earlier, later);
      if (evidence > most) [best, most] = [position, evidence];
    }
    earlier.total += weight;
    if (bad) earlier.bad += weight;
  });
  return best;
}

/** Narrows a rise from its buckets to its calls. One that goes on has no end: `toMs` is infinite. */
export function refineRise({ from, to, segment, gap }: Rise, buckets: Bucket[], sample: SampledCall[]): Bucket {
  const cells = new Set(segment.tracks.map(({ cell }) => cell));
  const own = sample.filter(({ cell, user }) => cells.has(cell) && (!segment.user || user === segment.user));
  const around = (position: number): Bucket => ({
    fromMs: (buckets[position - 1] as Bucket).fromMs,
    toMs: (buckets[position] as Bucket).toMs,
  });
  const [firstMs, lastMs] = [(buckets[from] as Bucket).fromMs, (buckets[to - 1] as Bucket).toMs];

  const untilEnd = own.filter(({ startMs }) => startMs < lastMs);
  // What is new has no earlier calls to split from: its rise begins with it.
  const isNew = (untilEnd[0]?.startMs ?? 0) >= firstMs && rateOf(untilEnd).total > 0;
  const start = around(from);
  const split = bestSplit(untilEnd, { ...start, fromMs: Math.max(start.fromMs, gap?.toMs ?? 0) }, "later");
  const [quiet, loud] = [rateOf(untilEnd.slice(0, split)), rateOf(untilEnd.slice(split))];
  const beganWithIt = isNew && evidenceOfHigher(loud, quiet) < 3;
  const fromMs = untilEnd[beganWithIt ? 0 : (split ?? -1)]?.startMs ?? firstMs;
  if (to === buckets.length) return { fromMs, toMs: Number.POSITIVE_INFINITY };

  const sinceOnset = own.filter(({ startMs }) => startMs >= fromMs);
  const lastBad = sinceOnset[(bestSplit(sinceOnset, around(to), "earlier") ?? 0) - 1];
  return { fromMs, toMs: lastBad ? lastBad.startMs + 1 : lastMs };
}
