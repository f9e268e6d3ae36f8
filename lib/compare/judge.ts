import { isMostlyUnknown } from "@/lib/model/unknown";
import { evidenceAbove } from "@/lib/stats/compare";
import { estimate, type Proportion, shareOf, weightsOf, withWeights } from "@/lib/stats/proportion";
import { excessAtMost, excessOf, isShownHigher, type Stratum } from "@/lib/stats/sequential";
import { type Cell, type Runs, runsOf, stratify, sumRuns } from "./strata";
import type { Judgement, Reason } from "./types";

/** With fewer on either side nothing passes, however wide the margin. */
export const LEAST_RUNS = 30;
/** It only holds a pass back, so it need not allow for repeated looks. */
const NEW_ROUTE_EVIDENCE = 4;

type Measure = (runs: Runs) => Proportion;

const BAD: Measure = ({ bad }) => bad;
const UNKNOWN: Measure = ({ unknown }) => unknown;
const BAD_OR_UNKNOWN: Measure = ({ bad, unknown }) => {
  if (unknown.bad === 0) return bad;
  const [one, other] = [weightsOf(bad), weightsOf(unknown)];
  const weights = { ...one, bad: one.bad + other.bad, badSquares: one.badSquares + other.badSquares };
  return withWeights(bad.bad + unknown.bad, bad.total, weights);
};

function measured(cells: readonly Cell[], measure: Measure): Stratum[] {
  return cells.map(({ candidate, baseline }) => ({ candidate: measure(candidate), baseline: measure(baseline) }));
}

function withBaseline(cells: Cell[]): Cell[] {
  return cells.filter(({ baseline }) => baseline.bad.total > 0);
}

function isWorse(cells: Cell[]): boolean {
  if (!isShownHigher(measured(cells, BAD))) return false;
  // A candidate that reveals endings which the baseline hid has more bad ones without being worse.
  const hidden = cells.map(({ candidate, baseline }) => ({ candidate: baseline.unknown, baseline: candidate.unknown }));
  return !isShownHigher(hidden) || isShownHigher(measured(cells, BAD_OR_UNKNOWN));
}

function isWithin(cells: Cell[], margin: number): boolean {
  const comparable = withBaseline(cells);
  if (Math.min(runsOf(comparable, "candidate"), runsOf(comparable, "baseline")) < LEAST_RUNS) return false;
  return [BAD, BAD_OR_UNKNOWN].every((measure) => excessAtMost(measured(cells, measure)) <= margin);
}

/** In all, or of late: good runs from before it stopped reporting must not carry it. */
function isMostlyUnreported(cells: readonly Cell[]): boolean {
  const own = cells.filter(({ candidate }) => candidate.bad.total > 0).sort((one, other) => other.minute - one.minute);
  let runs = 0;
  const enough = own.find(({ candidate }) => {
    runs += candidate.bad.total;
    return runs >= LEAST_RUNS;
  });
  const latest = own.filter(({ minute }) => minute >= (enough?.minute ?? 0));
  return [own, latest].some((some) => isMostlyUnknown(shareOf(sumRuns(some, "candidate").unknown), 1));
}

/** A route that only the candidate serves can fail every time, and still be too small to move the whole. */
function hasBadNewRoute(all: Cell[], margin: number): boolean {
  const fresh = all.filter(({ baseline }) => baseline.bad.total === 0);
  if (fresh.length === 0) return false;
  const allowed = estimate(sumRuns(all, "baseline").bad) + margin;
  return fresh.some(({ candidate }) => evidenceAbove(candidate.bad, allowed) >= NEW_ROUTE_EVIDENCE);
}

function nothingToCompare(reason: Reason): Judgement {
  return { verdict: "wait", reason, basis: null, difference: null };
}

/** The verdict, from the counts alone. */
export function judge(cells: readonly Cell[], margin: number): Judgement {
  const runs = runsOf(cells, "candidate");
  if (runs === 0) return nothingToCompare("no_runs");
  if (runsOf(cells, "baseline") === 0) return nothingToCompare("no_baseline");
  const { sameTime, all } = stratify(cells);
  const comparable = withBaseline(all);
  if (comparable.length === 0) return nothingToCompare("no_common_route");

  const basis = runsOf(sameTime, "candidate") * 2 >= runsOf(comparable, "candidate") ? "same_time" : "before_after";
  const bad = measured(all, BAD);
  const difference = { estimate: excessOf(bad), atMost: excessAtMost(bad) };
  const because = (reason: Reason): Judgement => {
    const verdict = reason === "within_margin" ? "pass" : reason === "worse" ? "fail" : "wait";
    return { verdict, reason, basis, difference };
  };

  const [isUnreported, isNewRouteBad] = [isMostlyUnreported(cells), hasBadNewRoute(all, margin)];
  const isBadWithin = difference.atMost <= margin;
  if (isBadWithin && !isUnreported && !isNewRouteBad && isWithin(all, margin)) return because("within_margin");
  if (!isBadWithin && isWorse(sameTime)) return { ...because("worse"), basis: "same_time" };
  if (!isBadWithin && isWorse(comparable)) {
    // What was no worse beside the baseline and is worse alone may have met an outage.
    if (isWithin(sameTime, margin)) return because("rose_later");
    if (basis === "before_after") return because("worse");
  }
  if (isUnreported || isShownHigher(measured(comparable, UNKNOWN))) return because("unknown_endings");
  return because(isNewRouteBad ? "new_route" : "too_few_runs");
}
