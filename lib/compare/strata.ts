// Sorts runs into strata that are alike. It goes by when and where they ran, never by how they ended.
import { groupBy } from "@/lib/base/group-by";
import { sumOf } from "@/lib/stats/lists";
import { type Proportion, sumProportions } from "@/lib/stats/proportion";

export interface Runs {
  bad: Proportion;
  unknown: Proportion;
}

export interface Pair {
  candidate: Runs;
  baseline: Runs;
}

/** The runs of one route in a stretch of time. */
export interface Cell extends Pair {
  route: string;
  /** Its start, in minutes since 1970. */
  minute: number;
}

export interface Strata {
  /** The runs that had the other side's beside them. */
  sameTime: Cell[];
  /** All the candidate's runs. Those that ran alone are set against the nearest of the baseline's on their route. */
  all: Cell[];
}

/** The finest that has both sides is taken, since an outage may start mid-hour while a canary's share grows. */
const WIDTHS_MINUTES = [1, 5, 15, 60];
/** The ratio of a few weights is biased, where the sampler goes by how a run ended. */
const LEAST_SAMPLED_RUNS = 20;
/** A straggler of the baseline's says too little about more of the candidate's runs than this. */
const MOST_RUNS_FOR_ONE = 25;
/** Runs that ran alone are given this many of the baseline's, and at least as many each, where it has them. */
const EARLIER_RUNS = { least: 1000, each: 4 };

export function sumPairs(pairs: readonly Pair[]): Pair {
  const sum = (side: keyof Pair): Runs => ({
    bad: sumProportions(pairs.map((pair) => pair[side].bad)),
    unknown: sumProportions(pairs.map((pair) => pair[side].unknown)),
  });
  return { candidate: sum("candidate"), baseline: sum("baseline") };
}

export function runsOf(pairs: readonly Pair[], side: keyof Pair): number {
  return sumOf(pairs, (pair) => pair[side].bad.total);
}

function merged(cells: [Cell, ...Cell[]]): Cell {
  const [first] = cells;
  return cells.length === 1 ? first : { route: first.route, minute: first.minute, ...sumPairs(cells) };
}

/** From the first minute in which both sides had begun, to the last in which neither had stopped. */
function sharedMinutes(inOrder: Cell[]): [first: number, last: number] {
  const minutes = (["candidate", "baseline"] as const).map((side) =>
    inOrder.filter((cell) => cell[side].bad.total > 0).map(({ minute }) => minute),
  );
  return [
    Math.max(...minutes.map((own) => own[0] ?? Number.POSITIVE_INFINITY)),
    Math.min(...minutes.map((own) => own.at(-1) ?? Number.NEGATIVE_INFINITY)),
  ];
}

function matchInTime(cells: Cell[], leastBaseline: number): { matched: Cell[]; left: Cell[] } {
  const matched: Cell[] = [];
  let left = cells;
  for (const width of WIDTHS_MINUTES) {
    const groups = groupBy(left, ({ minute }) => Math.floor(minute / width));
    left = [];
    for (const group of groups.values()) {
      const [own, others] = [runsOf(group, "candidate"), runsOf(group, "baseline")];
      if (own > 0 && others >= Math.max(leastBaseline, own / MOST_RUNS_FOR_ONE)) matched.push(merged(group));
      else left.push(...group);
    }
  }
  return { matched, left };
}

/** One route's strata, with one more for the candidate's runs that were left without a match. */
function withTheRest(matched: Cell[], left: Cell[]): Cell[] {
  const [first, ...others] = left.filter(({ candidate }) => candidate.bad.total > 0);
  if (!first) return matched;
  const rest: [Cell, ...Cell[]] = [first, ...others];
  const alone = runsOf(rest, "candidate");
  const middle = sumOf(rest, ({ minute, candidate }) => minute * candidate.bad.total) / alone;
  const nearestLast = (cells: Cell[]): Cell[] =>
    cells.toSorted((one, other) => Math.abs(other.minute - middle) - Math.abs(one.minute - middle));
  let found = runsOf(rest, "baseline");
  const take = (cells: Cell[], wanted: number): Cell[] => {
    while (found < wanted && cells.length > 0) {
      const cell = cells.pop() as Cell;
      rest.push(cell);
      found += cell.baseline.bad.total;
    }
    return cells;
  };
  const spare = left.filter(({ candidate }) => candidate.bad.total === 0);
  take(nearestLast(spare), Math.max(EARLIER_RUNS.least, EARLIER_RUNS.each * alone));
  // No run may count twice, so where the baseline has too few to spare, matched strata are given up.
  const kept = take(nearestLast(matched), alone);
  return [...kept, merged(rest)];
}

export function stratify(cells: readonly Cell[]): Strata {
  const inOrder = cells.toSorted((one, other) => one.minute - other.minute);
  const [first, last] = sharedMinutes(inOrder);
  const isShared = ({ minute }: Cell): boolean => minute >= first && minute <= last;
  const routes = [...groupBy(inOrder, ({ route }) => route).values()].map((own) => {
    const isSampled = own.some(({ candidate, baseline }) => candidate.bad.weighted || baseline.bad.weighted);
    const { matched, left } = matchInTime(own.filter(isShared), isSampled ? LEAST_SAMPLED_RUNS : 1);
    return { matched, all: withTheRest(matched, [...left, ...own.filter((cell) => !isShared(cell))]) };
  });
  return { sameTime: routes.flatMap(({ matched }) => matched), all: routes.flatMap(({ all }) => all) };
}
