import { groupBy } from "@/lib/base/group-by";
import { ownNamesIn } from "@/lib/model/own-dimensions";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { sumOf } from "@/lib/stats/lists";
import type { Cell, History } from "./history";
import type { BucketCounts } from "./scan";
import { type CountedDimension, SETTINGS } from "./source";
import { addCounts, addEarlier, callsBetween } from "./sparse";
import { addBad, addEarlierBad, type Track } from "./tracks";

/** A part of the traffic that is searched for a rise of its own, since a small part can break without moving the total. */
export interface Segment {
  tracks: Track[];
  /** The dimensions whose values, shared by all of its tracks, set it apart. */
  grouping: readonly CountedDimension[];
  user?: string;
}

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

/** Past this many values, most have too few calls on any one route, and would only slow the search. */
const MOST_VALUES_ON_ROUTES = 20;

function ownGroupings(cells: Cell[]): CountedDimension[][] {
  return ownNamesIn(cells[0]?.dimensions ?? {}).flatMap((name) => {
    const values = new Set(cells.map(({ dimensions }) => dimensions[name]));
    return values.size > MOST_VALUES_ON_ROUTES ? [[name]] : [[name], [...ROUTE, name]];
  });
}

export function isNamed(value: string | null | undefined): value is string {
  return value != null && value !== OVERFLOW_VALUE;
}

export interface CellGroup extends Pick<Segment, "grouping"> {
  cells: Cell[];
}

/** Each distinct group of cells once, however many dimensions lead to it. */
export function cellGroups(cells: Cell[]): CellGroup[] {
  const isShared = (key: CountedDimension): boolean =>
    cells.every(({ dimensions }) => dimensions[key] === cells[0]?.dimensions[key]);
  // Many groupings begin alike, and each is a further split of its beginning.
  const splits = new Map<string, Cell[][]>([["", [cells]]]);
  function splitBy(grouping: readonly CountedDimension[]): Cell[][] {
    const last = grouping.at(-1) as CountedDimension;
    const known = splits.get(grouping.join());
    if (known) return known;
    const whole = splitBy(grouping.slice(0, -1));
    const split = isShared(last) ? whole : [];
    for (const part of split === whole ? [] : whole)
      for (const own of groupBy(part, (cell) => cell.dimensions[last]).values()) split.push(own);
    splits.set(grouping.join(), split);
    return split;
  }
  const groups: CellGroup[] = [];
  const byFirst = new Map<Cell | undefined, Cell[][]>();
  const seen = new Set<Cell[][]>();
  for (const grouping of [...GROUPINGS, ...ownGroupings(cells)]) {
    const split = splitBy(grouping);
    if (seen.has(split)) continue;
    seen.add(split);
    for (const own of split) {
      const alike = byFirst.get(own[0]) ?? [];
      if (alike.some((other) => other.length === own.length && other.every((cell, at) => cell === own[at]))) continue;
      byFirst.set(own[0], [...alike, own]);
      groups.push({ grouping, cells: own });
    }
  }
  return groups;
}

/** Runs that stop early end on a step's model, where all are bad. Their route's past would make that a rise. */
export function mayBorrow({ grouping, cells }: CellGroup): boolean {
  return !(cells[0]?.series[0]?.ending && (grouping.includes("model") || grouping.includes("provider")));
}

/** A segment's calls over time, which are the same for each outcome. */
export interface Traffic extends Pick<BucketCounts, "calls" | "ownFrom"> {
  /** The cells that it has a share of, before `ownFrom`. */
  lenders: { cell: Cell; weight: number }[];
}

type Calls = Pick<Track, "cell" | "calls">;

/** Overwrites `calls`, since making an array for each of thousands of segments takes as long as filling it. */
export function trafficOf(own: Calls[], calls: Float64Array): Traffic {
  calls.fill(0);
  for (const track of own) addCounts(calls, track.calls);
  return { calls, ownFrom: undefined, lenders: [] };
}

/**
 * A new release, model or customer has no past of its own. Its baseline is the past of the routes that it serves,
 * mixed as it uses them, so that a first appearance on a route that was always bad is no rise.
 */
export function withBorrowedPast(own: Calls[], history: History, calls: Float64Array): Traffic {
  const traffic = trafficOf(own, calls);
  let first = 0;
  while (calls[first] === 0) first++;
  if (first === 0 || first === calls.length) return traffic;
  const uses: { past: Cell[]; earlier: number; later: number }[] = [];
  for (const [route, onRoute] of groupBy(own, ({ cell }) => cell.route)) {
    const past = (history.routes.get(route) as Cell[]).filter(({ from }) => from < first);
    uses.push({
      past,
      earlier: sumOf(past, (cell) => (cell.to <= first ? cell.total : callsBetween(cell.calls, 0, first))),
      later: sumOf(onRoute, (track) => callsBetween(track.calls, first, calls.length)),
    });
  }
  const [earlier, later] = [sumOf(uses, (use) => use.earlier), sumOf(uses, (use) => use.later)];
  const { lenders } = traffic;
  for (const use of uses) {
    const weight = Math.min(1, use.later / later / (use.earlier / earlier));
    if (use.earlier > 0) for (const cell of use.past) lenders.push({ cell, weight });
  }
  for (const { cell, weight } of lenders) addEarlier(calls, cell.calls, first, weight);
  return { calls, ownFrom: first, lenders };
}

/** Overwrites a timeline with a segment's, since thousands are searched in turn. `all` has a track for each cell. */
export function drawTimeline(timeline: BucketCounts, traffic: Traffic, own: Track[], all: Track[]): BucketCounts {
  const { calls, ownFrom, lenders } = traffic;
  timeline.calls.set(calls);
  timeline.bad.fill(0);
  timeline.ownFrom = ownFrom;
  for (const track of own) addBad(timeline, track);
  for (const { cell, weight } of lenders) addEarlierBad(timeline, all[cell.position] as Track, ownFrom ?? 0, weight);
  return timeline;
}
