// Sorts runs into strata that are alike. It goes by when and where they ran, never by how they ended.
import { groupBy } from "@/lib/base/group-by";
import { evidenceOfHigher } from "@/lib/stats/compare";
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

/** Runs are matched within the hour, and those that are left within the whole phase. */
const WIDTHS_MINUTES = [60, Number.POSITIVE_INFINITY];
/** Low, since a needless cut costs little and a missed one can blame an outage on the candidate. */
const NEW_PHASE_EVIDENCE = 3.5;
/** The ratio of a few weights is biased, where the sampler goes by how a run ended. */
const LEAST_SAMPLED_RUNS = 20;
/** A straggler of the baseline's says too little about more of the candidate's runs than this. */
const MOST_RUNS_FOR_ONE = 25;
/** Runs that ran alone are given this many of the baseline's, and at least as many each, where it has them. */
const EARLIER_RUNS = { least: 1000, each: 4 };

export function sumRuns(pairs: readonly Pair[], side: keyof Pair): Runs {
  return {
    bad: sumProportions(pairs.map((pair) => pair[side].bad)),
    unknown: sumProportions(pairs.map((pair) => pair[side].unknown)),
  };
}

export function runsOf(pairs: readonly Pair[], side: keyof Pair): number {
  return sumOf(pairs, (pair) => pair[side].bad.total);
}

function merged(cells: Cell[]): Cell {
  const first = cells[0] as Cell;
  if (cells.length === 1) return first;
  const [candidate, baseline] = [sumRuns(cells, "candidate"), sumRuns(cells, "baseline")];
  return { route: first.route, minute: first.minute, candidate, baseline };
}

/** From the first minute in which both sides had begun, to the last in which neither had stopped. */
function sharedMinutes(inOrder: Cell[]): [first: number, last: number] {
  const sides = ["candidate", "baseline"] as const;
  const firsts = sides.map((side) => inOrder.find((cell) => cell[side].bad.total > 0)?.minute ?? Number.NaN);
  const lasts = sides.map((side) => inOrder.findLast((cell) => cell[side].bad.total > 0)?.minute ?? Number.NaN);
  return [Math.max(...firsts), Math.min(...lasts)];
}

function byRoute(cells: Cell[]): Map<string, Cell[]> {
  return groupBy(cells, ({ route }) => route);
}

/**
 * Cuts time wherever the candidate's share of the traffic changes. While the share is steady, an outage hits both
 * sides in proportion whenever it starts, so the minutes of one phase may be added up.
 */
function phasesOf(inOrder: Cell[]): Cell[][] {
  // Here `bad` counts the candidate's runs.
  const before = { bad: 0, total: 0 };
  const after = { bad: runsOf(inOrder, "candidate"), total: 0 };
  after.total = after.bad + runsOf(inOrder, "baseline");
  let [cut, most] = [0, NEW_PHASE_EVIDENCE];
  inOrder.forEach(({ minute, candidate, baseline }, index) => {
    if (index > 0 && minute !== inOrder[index - 1]?.minute) {
      const evidence = evidenceOfHigher(before, after) || evidenceOfHigher(after, before);
      if (evidence > most) [cut, most] = [index, evidence];
    }
    before.bad += candidate.bad.total;
    after.bad -= candidate.bad.total;
    before.total += candidate.bad.total + baseline.bad.total;
    after.total -= candidate.bad.total + baseline.bad.total;
  });
  return cut === 0 ? [inOrder] : [...phasesOf(inOrder.slice(0, cut)), ...phasesOf(inOrder.slice(cut))];
}

/** `cells` are of one route in one phase. */
function matchInTime(cells: Cell[]): { matched: Cell[]; left: Cell[] } {
  const isSampled = cells.some(({ candidate, baseline }) => candidate.bad.weighted || baseline.bad.weighted);
  const leastBaseline = isSampled ? LEAST_SAMPLED_RUNS : 1;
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
  const rest = left.filter(({ candidate }) => candidate.bad.total > 0);
  if (rest.length === 0) return matched;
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
  const served = new Set<string>();
  for (const { route, candidate } of cells) if (candidate.bad.total > 0) served.add(route);
  const inOrder = cells.filter(({ route }) => served.has(route)).sort((one, other) => one.minute - other.minute);
  const [first, last] = sharedMinutes(inOrder);
  const isShared = ({ minute }: Cell): boolean => minute >= first && minute <= last;
  // A small route shows a change of share only together with the others, and a large one may have changes of its own.
  const phases = phasesOf(inOrder.filter(isShared))
    .flatMap((phase) => [...byRoute(phase).values()].flatMap(phasesOf))
    .map(matchInTime);
  const sameTime = phases.flatMap(({ matched }) => matched);
  const matched = byRoute(sameTime);
  const left = byRoute(inOrder.filter((cell) => !isShared(cell)).concat(phases.flatMap((phase) => phase.left)));
  return {
    sameTime,
    all: [...served].flatMap((route) => withTheRest(matched.get(route) ?? [], left.get(route) ?? [])),
  };
}
