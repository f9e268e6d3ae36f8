import type { Proportion } from "@/lib/stats/proportion";
import { bucketAt } from "./buckets";
import type { BadCall } from "./callers";
import type { Cell, CountedSeries, History } from "./history";
import type { BucketCounts } from "./scan";
import { addCounts, addEarlier, callsBetween, Merger, NO_COUNTS, type Placed, type SparseCounts } from "./sparse";

export type IsBad = (series: CountedSeries) => boolean;

/** A cell's calls and bad calls over time, for one outcome. */
export interface Track {
  cell: Cell;
  calls: SparseCounts;
  bad: SparseCounts;
  /** The bad calls that only repeat another. These are taken out of both counts. */
  repeats: readonly Placed[];
}

export function repeatedBetween(repeats: readonly Placed[], from: number, to: number): number {
  let repeated = 0;
  for (const { at, worth } of repeats) if (at >= from && at < to) repeated += worth;
  return repeated;
}

export function isActiveBetween({ cell }: Track, from: number, to: number): boolean {
  return cell.to > from && cell.from < to;
}

export function trackBetween({ calls, bad, repeats }: Track, from: number, to: number): Proportion {
  const repeated = repeatedBetween(repeats, from, to);
  return { bad: callsBetween(bad, from, to) - repeated, total: callsBetween(calls, from, to) - repeated };
}

const NO_REPEATS: readonly Placed[] = [];

/** One for each cell, in their order, which `bad` must be in too. */
export function tracksOf({ cells, buckets }: History, bad: CountedSeries[], repeated: Iterable<BadCall>): Track[] {
  const merger = new Merger(bad, buckets.length);
  let next = 0;
  const tracks = cells.map((cell): Track => {
    const first = next;
    while (next < bad.length && bad[next]?.cell === cell) next++;
    return {
      cell,
      calls: cell.calls,
      bad: first < next ? merger.merge(bad, first, next) : NO_COUNTS,
      repeats: NO_REPEATS,
    };
  });
  // A call that came after the counts were read is not in them.
  const left = new Map<number, number>();
  for (const { series, startMs } of repeated) {
    const [track, at] = [tracks[series.cell.position] as Track, bucketAt(buckets, startMs)];
    const place = at * cells.length + series.cell.position;
    const counted = left.get(place) ?? callsBetween(track.bad, at, at + 1);
    if (counted > 0) track.repeats = [...track.repeats, { at, worth: Math.min(counted, series.worth) }];
    left.set(place, counted - series.worth);
  }
  return tracks;
}

export function emptyTimeline(length: number): BucketCounts {
  return { calls: new Float64Array(length), bad: new Float64Array(length) };
}

/** Adds a track's bad calls, and takes out its repeats. */
export function addBad(timeline: BucketCounts, { bad, repeats }: Track): void {
  addCounts(timeline.bad, bad);
  for (const { at, worth } of repeats) {
    (timeline.bad[at] as number) -= worth;
    (timeline.calls[at] as number) -= worth;
  }
}

/** The same for a share of those before a bucket. */
export function addEarlierBad(timeline: BucketCounts, { bad, repeats }: Track, until: number, weight: number): void {
  addEarlier(timeline.bad, bad, until, weight);
  for (const { at, worth } of repeats) {
    if (at >= until) continue;
    (timeline.bad[at] as number) = Math.max(0, (timeline.bad[at] as number) - weight * worth);
    (timeline.calls[at] as number) = Math.max(0, (timeline.calls[at] as number) - weight * worth);
  }
}

export function sumTracks(tracks: Track[], length: number): BucketCounts {
  const sum = emptyTimeline(length);
  for (const track of tracks) {
    addCounts(sum.calls, track.calls);
    addBad(sum, track);
  }
  return sum;
}
