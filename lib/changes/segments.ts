import { groupBy } from "@/lib/base/group-by";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { sumOf } from "@/lib/stats/lists";
import type { BadCall } from "./callers";
import { addCounts, bucketAt, type Cell, type CountedSeries, type History } from "./history";
import { type BucketCounts, LEAST_BAD_CALLS } from "./scan";
import { type CountedDimension, SETTINGS } from "./source";

/** A cell's calls and bad calls over time, for one outcome. */
export interface Track extends BucketCounts {
  cell: Cell;
}

/** A part of the traffic that is searched for a rise of its own, since a small part can break without moving the total. */
export interface Segment {
  tracks: Track[];
  timeline: BucketCounts;
  /** The dimensions whose values, shared by all of its tracks, set it apart. */
  grouping: readonly CountedDimension[];
  user?: string;
}

export type IsBad = (series: CountedSeries) => boolean;

export const ROUTE = ["service", "environment", "operation"] as const;
const VERSIONS = SETTINGS.filter((key) => key !== "model" && key !== "provider");
const GROUPINGS: (readonly CountedDimension[])[] = [
  [],
  ["service"],
  ["environment"],
  ["operation"],
  ["model"],
  ["provider"],
  ROUTE,
  ...VERSIONS.map((key) => [key]),
  ["service", "release"],
  [...ROUTE, "model"],
  ...VERSIONS.map((key) => [...ROUTE, key]),
];

export function isNamed(value: string | null | undefined): value is string {
  return value != null && value !== OVERFLOW_VALUE;
}

export function segmentTotal(values: Float64Array, from = 0, to = values.length): number {
  let total = 0;
  for (let at = from; at < to; at++) total += values[at] as number;
  return total;
}

export function emptyTimeline(length: number): BucketCounts {
  // Thousands are made, and each buffer is an allocation outside the heap.
  const both = new Float64Array(2 * length);
  return { calls: both.subarray(0, length), bad: both.subarray(length) };
}

function addTimeline(sum: BucketCounts, { calls, bad }: BucketCounts, from: number, to: number, weight = 1): void {
  for (let at = from; at < to; at++) {
    (sum.calls[at] as number) += weight * (calls[at] as number);
    (sum.bad[at] as number) += weight * (bad[at] as number);
  }
}

export function sumTracks(tracks: Track[]): BucketCounts {
  const sum = emptyTimeline(tracks[0]?.calls.length ?? 0);
  for (const track of tracks) addTimeline(sum, track, track.cell.from, track.cell.to);
  return sum;
}

export function tracksOf({ cells, buckets }: History, isBad: IsBad, repeated: Iterable<BadCall>): Track[] {
  const tracks = new Map<Cell, Track>();
  for (const cell of cells) {
    const bad = new Float64Array(buckets.length);
    for (const series of cell.series) if (isBad(series)) addCounts(bad, series);
    tracks.set(cell, { cell, bad, calls: cell.calls });
  }
  for (const { series, startMs } of repeated) {
    const [track, at] = [tracks.get(series.cell) as Track, bucketAt(buckets, startMs)];
    if (!isBad(series) || !track.bad[at]) continue;
    // The cell's own counts serve the other outcomes too.
    if (track.calls === series.cell.calls) track.calls = track.calls.slice();
    (track.bad[at] as number)--;
    (track.calls[at] as number)--;
  }
  return [...tracks.values()];
}

export function routeTimelines(tracks: Track[]): Map<string, BucketCounts> {
  const routes = groupBy(tracks, ({ cell }) => cell.route);
  return new Map([...routes].map(([route, onRoute]) => [route, sumTracks(onRoute)]));
}

/**
 * A new release, model or customer has no past of its own. Its baseline is the past of the routes that it serves,
 * mixed as it uses them, so that a first appearance on a route that was always bad is no rise.
 */
export function withBorrowedPast(tracks: Track[], routes: Map<string, BucketCounts>): BucketCounts {
  const timeline = sumTracks(tracks);
  const first = timeline.calls.findIndex(Boolean);
  if (first <= 0) return timeline;
  const uses = [...groupBy(tracks, ({ cell }) => cell.route)].map(([route, onRoute]) => {
    const past = routes.get(route) as BucketCounts;
    return {
      past,
      earlier: segmentTotal(past.calls, 0, first),
      own: sumOf(onRoute, ({ calls, cell }) => segmentTotal(calls, cell.from, cell.to)),
    };
  });
  const [earlier, own] = [sumOf(uses, (use) => use.earlier), sumOf(uses, (use) => use.own)];
  for (const use of uses) {
    if (use.earlier > 0)
      addTimeline(timeline, use.past, 0, first, Math.min(1, use.own / own / (use.earlier / earlier)));
  }
  return { ...timeline, ownFrom: first };
}

export interface CellGroup extends Pick<Segment, "grouping"> {
  positions: number[];
}

/** Each distinct group of cells once, however many dimensions lead to it. */
export function cellGroups(cells: Cell[]): CellGroup[] {
  const distinct = new Map<string, CellGroup>();
  for (const grouping of GROUPINGS) {
    const keyOf = (position: number): string => grouping.map((key) => cells[position]?.dimensions[key]).join("\0");
    for (const positions of groupBy(cells.keys(), keyOf).values()) {
      const members = positions.join();
      if (!distinct.has(members)) distinct.set(members, { grouping, positions });
    }
  }
  return [...distinct.values()];
}

/** The groups with enough bad calls to show a rise. `tracks` are in the order of the cells. */
export function segmentsOf(groups: CellGroup[], tracks: Track[], routes: Map<string, BucketCounts>): Segment[] {
  const bad = tracks.map(({ bad, cell }) => segmentTotal(bad, cell.from, cell.to));
  return groups
    .filter(({ positions }) => sumOf(positions, (position) => bad[position] as number) >= LEAST_BAD_CALLS)
    .map(({ grouping, positions }) => {
      const own = positions.map((position) => tracks[position] as Track);
      // Runs that stop early end on a step's model, where all are bad. Their route's past would make that a rise.
      const isByLastWord =
        own[0]?.cell.series[0]?.ending && (grouping.includes("model") || grouping.includes("provider"));
      return { tracks: own, grouping, timeline: isByLastWord ? sumTracks(own) : withBorrowedPast(own, routes) };
    });
}
