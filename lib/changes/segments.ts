import { OVERFLOW_VALUE } from "@/lib/traces/value-limit";
import type { BadCall } from "./callers";
import { addCounts, bucketAt, type Cell, type CountedSeries, type History } from "./history";
import { LEAST_BAD_CALLS, type Timeline } from "./scan";
import { COUNTED_DIMENSIONS, type CountedDimension } from "./source";
import { groupsOf, sumOf } from "./statistics";

/** A cell's calls and bad calls over time, for one outcome. */
export interface Track extends Timeline {
  cell: Cell;
}

/** A part of the traffic that is searched for a rise of its own, since a small part can break without moving the total. */
export interface Segment {
  tracks: Track[];
  timeline: Timeline;
  /** The dimensions whose values, shared by all of its tracks, set it apart. */
  grouping: readonly CountedDimension[];
  user?: string;
}

export type IsBad = (series: CountedSeries) => boolean;

const ROUTE = ["service", "environment", "operation"] as const;
const GROUPINGS: (readonly CountedDimension[])[] = [
  [],
  ...COUNTED_DIMENSIONS.map((dimension) => [dimension]),
  ROUTE,
  ["service", "release"],
  [...ROUTE, "model"],
  [...ROUTE, "release"],
  [...ROUTE, "prompt_version"],
];

export function isNamed(value: string | null | undefined): value is string {
  return value != null && value !== OVERFLOW_VALUE;
}

export function totalOf(values: Float64Array, from = 0, to = values.length): number {
  let total = 0;
  for (let at = from; at < to; at++) total += values[at] as number;
  return total;
}

export function emptyTimeline(length: number): Timeline {
  return { calls: new Float64Array(length), bad: new Float64Array(length) };
}

function addTimeline(sum: Timeline, { calls, bad }: Timeline, weight = 1, to = calls.length): void {
  for (let at = 0; at < to; at++) {
    (sum.calls[at] as number) += weight * (calls[at] as number);
    (sum.bad[at] as number) += weight * (bad[at] as number);
  }
}

function sumTimelines(timelines: Timeline[], length: number): Timeline {
  const sum = emptyTimeline(length);
  for (const timeline of timelines) addTimeline(sum, timeline);
  return sum;
}

export function tracksOf({ cells, buckets }: History, isBad: IsBad, repeated: Iterable<BadCall>): Track[] {
  const tracks = new Map<Cell, Track>();
  for (const cell of cells) {
    const bad = new Float64Array(buckets.length);
    for (const series of cell.series) if (isBad(series)) addCounts(bad, series);
    tracks.set(cell, { cell, bad, calls: cell.calls.slice() });
  }
  for (const { series, startMs } of repeated) {
    const [{ bad, calls }, at] = [tracks.get(series.cell) as Track, bucketAt(buckets, startMs)];
    if (!isBad(series) || !bad[at]) continue;
    (bad[at] as number)--;
    (calls[at] as number)--;
  }
  return [...tracks.values()];
}

export function routeTimelines(tracks: Track[]): Map<string, Timeline> {
  const routes = groupsOf(tracks, ({ cell }) => cell.route);
  return new Map([...routes].map(([route, onRoute]) => [route, sumTimelines(onRoute, onRoute[0]?.calls.length ?? 0)]));
}

/**
 * A new release, model or customer has no past of its own. Its baseline is the past of the routes that it serves,
 * mixed as it uses them, so that a first appearance on a route that was always bad is no rise.
 */
export function withBorrowedPast(tracks: Track[], routes: Map<string, Timeline>): Timeline {
  const timeline = sumTimelines(tracks, tracks[0]?.calls.length ?? 0);
  const first = timeline.calls.findIndex((calls) => calls > 0);
  if (first <= 0) return timeline;
  const uses = [...groupsOf(tracks, ({ cell }) => cell.route)].map(([route, onRoute]) => {
    const past = routes.get(route) as Timeline;
    return { past, earlier: totalOf(past.calls, 0, first), own: sumOf(onRoute, ({ calls }) => totalOf(calls)) };
  });
  const [earlier, own] = [sumOf(uses, (use) => use.earlier), sumOf(uses, (use) => use.own)];
  for (const use of uses) {
    if (use.earlier > 0) addTimeline(timeline, use.past, Math.min(1, use.own / own / (use.earlier / earlier)), first);
  }
  return timeline;
}

/** Each distinct group of cells once, however many dimensions lead to it. */
export function segmentsOf(tracks: Track[], routes: Map<string, Timeline>): Segment[] {
  const facts = new Map(tracks.map((track, position) => [track, { position, bad: totalOf(track.bad) }]));
  const groups = new Map<string, Segment>();
  for (const grouping of GROUPINGS) {
    const keyOf = ({ cell }: Track): string => grouping.map((dimension) => cell.dimensions[dimension]).join("\0");
    for (const group of groupsOf(tracks, keyOf).values()) {
      if (sumOf(group, (track) => facts.get(track)?.bad ?? 0) < LEAST_BAD_CALLS) continue;
      const members = group.map((track) => facts.get(track)?.position).join();
      if (groups.has(members)) continue;
      groups.set(members, { tracks: group, grouping, timeline: withBorrowedPast(group, routes) });
    }
  }
  return [...groups.values()];
}
