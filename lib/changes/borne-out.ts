import { evidenceOfHigher } from "@/lib/stats/compare";
import { bestOf, sumOf } from "@/lib/stats/lists";
import { type Proportion, proportionOf } from "@/lib/stats/proportion";
import { type Counted, countedAt } from "@/lib/stats/weights";
import { bucketAt } from "./buckets";
import type { CustomerSegment } from "./customers";
import type { Cell, CountedSeries, History } from "./history";
import { LEAST_BAD_CALLS, LEAST_BASELINE_CALLS, type RiseBounds } from "./scan";
import type { Segment } from "./segments";
import type { IsBad } from "./tracks";
import { arrivedBetween, isSampledIn } from "./weighing";

type Arrived = [series: CountedSeries, count: number][];

const countOf = (arrived: Arrived): number => sumOf(arrived, ([, count]) => count);

function rateOf(arrived: Arrived, isBad: IsBad): Proportion {
  const counted = (some: Arrived): Counted[] => some.map(([{ weight }, count]) => countedAt(weight, count));
  return proportionOf(counted(arrived.filter(([series]) => isBad(series))), counted(arrived));
}

function inCells(cells: Cell[], from: number, to: number): Arrived {
  return cells.flatMap((cell) => cell.series).map((series) => [series, arrivedBetween(series, from, to)]);
}

function inSegment(history: History, segment: Segment | CustomerSegment, from: number, to: number): Arrived {
  if (!("calls" in segment))
    return inCells(
      segment.tracks.map(({ cell }) => cell),
      from,
      to,
    );
  return segment.calls.flatMap(({ seriesId, startMs }): Arrived => {
    const [series, at] = [history.seriesById(seriesId), bucketAt(history.buckets, startMs)];
    return series && at >= from && at < to ? [[series, 1]] : [];
  });
}

/** Whether the calls that arrived are evidence enough for a rise that was found in sampled traffic. */
export function isBorneOut(
  history: History,
  { segment, isBad }: { segment: Segment | CustomerSegment; isBad: IsBad },
  { baselineFrom, from, to }: RiseBounds,
  leastEvidence: number,
): boolean {
  const routes = new Set(segment.tracks.map(({ cell }) => cell.route));
  const onRoutes = [...routes].flatMap((route) => history.routes.get(route) ?? []);
  if (!isSampledIn(onRoutes)) return true;
  const [past, arrived] = [inSegment(history, segment, baselineFrom, from), inSegment(history, segment, from, to)];
  // Where no good call came, the sampler may just have missed them. One is allowed for.
  if (countOf(arrived.filter(([series]) => !isBad(series))) === 0) {
    const good = onRoutes.flatMap(({ series }) => series).filter((series) => !isBad(series));
    const heaviest = bestOf(good, ({ weight }) => weight);
    if (heaviest) arrived.push([heaviest, 1]);
  }
  const during = rateOf(arrived, isBad);
  if (during.bad < LEAST_BAD_CALLS) return false;
  // What is new has too short a past of its own.
  const baselines = [past, inCells(onRoutes, baselineFrom, from)].filter((one) => countOf(one) >= LEAST_BASELINE_CALLS);
  return baselines.some((before) => evidenceOfHigher(during, rateOf(before, isBad)) >= leastEvidence);
}
