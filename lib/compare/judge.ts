import { groupBy } from "@/lib/base/group-by";
import { isMostlyUnknown } from "@/lib/model/unknown";
import { evidenceAbove, evidenceOfHigher } from "@/lib/stats/compare";
import { bestOf, sumOf } from "@/lib/stats/lists";
import { estimate, type Proportion, remainder, shareOf, weightsOf, withWeights } from "@/lib/stats/proportion";
import { excessAtMost, excessOf, isShownHigher, type Stratum } from "@/lib/stats/sequential";
import { type Cell, type Pair, type Runs, runsOf, stratify, sumRuns } from "./strata";
import type { Judgement, Reason } from "./types";

/** With fewer on either side nothing passes, however wide the margin. */
export const LEAST_RUNS = 30;
/** For what only holds a verdict back, and so need not allow for repeated looks. */
export const DOUBT_EVIDENCE = 4;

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

/** The fewest whole minutes that hold a side's last `LEAST_RUNS` runs. */
function latestOf(cells: readonly Cell[], side: keyof Pair): Cell[] {
  const own = cells.filter((cell) => cell[side].bad.total > 0).sort((one, other) => other.minute - one.minute);
  let runs = 0;
  const enough = own.find((cell) => {
    runs += cell[side].bad.total;
    return runs >= LEAST_RUNS;
  });
  return own.filter(({ minute }) => minute >= (enough?.minute ?? 0));
}

/** In all, or of late: good runs from before it stopped reporting must not carry it. */
function isMostlyUnreported(cells: readonly Cell[]): boolean {
  const hiding = cells.some(({ candidate }) => candidate.unknown.bad > 0) ? [cells, latestOf(cells, "candidate")] : [];
  return hiding.some((some) => isMostlyUnknown(shareOf(sumRuns(some, "candidate").unknown), 1));
}

/** Whether the baseline had trouble of its own as it stopped, or in the candidate's worst hour. */
function didBaselineRise(cells: readonly Cell[]): boolean {
  const hours = groupBy(cells, ({ minute }) => Math.floor(minute / 60)).values();
  const worstHour = bestOf(hours, (hour) => sumOf(hour, ({ candidate }) => candidate.bad.bad)) ?? [];
  const whole = sumRuns(cells, "baseline").bad;
  return [worstHour, latestOf(cells, "baseline")].some((some) => {
    const part = sumRuns(some, "baseline").bad;
    return evidenceOfHigher(part, remainder(whole, part)) >= DOUBT_EVIDENCE;
  });
}

/** A route that only the candidate serves can fail every time, and still be too small to move the whole. */
function hasBadNewRoute(all: Cell[], margin: number): boolean {
  const fresh = all.filter(({ baseline }) => baseline.bad.total === 0);
  if (fresh.length === 0) return false;
  const allowed = estimate(sumRuns(all, "baseline").bad) + margin;
  return fresh.some(({ candidate }) => evidenceAbove(candidate.bad, allowed) >= DOUBT_EVIDENCE);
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
    // What is worse only once it runs alone may have met an outage.
    if (isWithin(sameTime, margin)) return because("rose_later");
    if (basis === "before_after") return because(didBaselineRise(cells) ? "rose_later" : "worse");
  }
  if (isUnreported || isShownHigher(measured(comparable, UNKNOWN))) return because("unknown_endings");
  return because(isNewRouteBad ? "new_route" : "too_few_runs");
}
