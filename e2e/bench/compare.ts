// How often a comparison gives the wrong verdict, and how soon the right one. See docs/internals/performance.md.
import { parseArgs } from "node:util";
import { formatNumber, formatRate } from "@/lib/base/format";
import type { Verdict } from "@/lib/compare/types";
import { type FirstGiven, rollOut } from "@/testing/canary/rollout";
import { type Goal, SCENARIOS } from "@/testing/canary/scenarios";

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "figures" },
    releases: { type: "string", default: "200" },
    runs: { type: "string", default: "3000" },
    only: { type: "string", default: "" },
  },
});
const [releases, runs] = [Number(values.releases), Number(values.runs)];

const ever = (trials: FirstGiven[], verdict: Verdict): number => trials.filter((first) => first[verdict]).length;

function medianRuns(trials: FirstGiven[], verdict: Verdict): number {
  const sorted = trials.map((first) => first[verdict] ?? Number.MAX_VALUE).sort((one, other) => one - other);
  return sorted[Math.floor(sorted.length / 2)] as number;
}

const GOALS: Record<Goal, { title: string; watched: Verdict; isMet(trials: FirstGiven[]): boolean }> = {
  harmless: {
    title: "Harmless: at most 5% ever fail",
    watched: "fail",
    isMet: (trials) => ever(trials, "fail") <= 0.05 * releases,
  },
  fivefold: {
    title: "From 1% to 5%: fails within a median of 600 runs",
    watched: "fail",
    isMet: (trials) => medianRuns(trials, "fail") <= 600,
  },
  past_margin: {
    title: "2.01 points worse: at most 5% ever pass",
    watched: "pass",
    isMet: (trials) => ever(trials, "pass") <= 0.05 * releases,
  },
  never_passes: {
    title: "Endings not reported: none ever passes",
    watched: "pass",
    isMet: (trials) => ever(trials, "pass") === 0,
  },
};

function row(name: string, ...figures: string[]): void {
  console.log(name.padEnd(52) + figures.map((figure) => figure.padStart(22)).join(""));
}

console.log(`${releases} releases of each kind, with a look after every 50 of up to ${formatNumber(runs)} runs`);
for (const [goal, { title, watched, isMet }] of Object.entries(GOALS)) {
  console.log();
  row(title, `ever ${watched}`, "median runs to fail", "median runs to pass");
  for (const { name, world } of SCENARIOS.filter((one) => one.goal === goal)) {
    if (!`${goal} ${name}`.includes(values.only)) continue;
    const trials = Array.from({ length: releases }, (_, number) =>
      rollOut(world, `${values.seed} ${goal} ${name} ${number}`, runs, watched),
    );
    const medians = [medianRuns(trials, "fail"), medianRuns(trials, "pass")];
    row(
      `  ${name}${isMet(trials) ? "" : " (MISSED)"}`,
      formatRate(ever(trials, watched), releases),
      ...medians.map((median) => formatNumber(median > runs ? null : median)),
    );
    if (!isMet(trials)) process.exitCode = 1;
  }
}
