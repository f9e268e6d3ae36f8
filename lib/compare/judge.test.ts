import fc from "fast-check";
import { expect, test } from "vitest";
import { rollOut } from "@/testing/canary/rollout";
import { SCENARIOS } from "@/testing/canary/scenarios";
import { judge } from "./judge";
import { type Cell, runsOf, stratify, sumRuns } from "./strata";

type Counts = [total: number, bad?: number, unknown?: number];

function cell(minute: number, candidate: Counts, baseline: Counts, route = "chat"): Cell {
  const runs = ([total, bad = 0, unknown = 0]: Counts) => ({ bad: { bad, total }, unknown: { bad: unknown, total } });
  return { route, minute, candidate: runs(candidate), baseline: runs(baseline) };
}

const STEADY = cell(0, [2000, 20], [2000, 20]);

test.each<[string, Cell[], string]>([
  ["no candidate", [cell(0, [0], [100])], "wait no_runs null"],
  ["no baseline", [cell(0, [5000], [0])], "wait no_baseline null"],
  ["other routes", [cell(0, [5000], [0]), cell(0, [0], [5000], "other")], "wait no_common_route null"],
  ["equal rates", [STEADY], "pass within_margin same_time"],
  ["few runs", [cell(0, [40], [2000, 20])], "wait too_few_runs same_time"],
  ["a baseline of three runs", [cell(0, [5000], [3])], "wait too_few_runs before_after"],
  ["a rise", [cell(0, [600, 30], [600, 6])], "fail worse same_time"],
  ["a proven rise inside the margin", [cell(0, [50_000, 750], [50_000, 500])], "pass within_margin same_time"],
  ["a harmless cut-over", [cell(0, [0], [2000, 20]), cell(180, [2000, 20], [0])], "pass within_margin before_after"],
  ["a bad cut-over", [cell(0, [0], [2000, 20]), cell(180, [300, 20], [0])], "fail worse before_after"],
  [
    "a bad cut-over with a brief overlap",
    [cell(0, [0], [2000, 20]), cell(1, [20], [20]), cell(2, [600, 40], [0])],
    "fail worse before_after",
  ],
  [
    "a rollback after a bad hour",
    [cell(0, [0], [1000, 10]), cell(60, [300, 60], [0]), cell(120, [0], [1000, 10])],
    "fail worse before_after",
  ],
  [
    "an outage in the minutes of a larger share",
    [cell(0, [100, 1], [1900, 19]), cell(30, [1000, 400], [1000, 400])],
    "wait too_few_runs same_time",
  ],
  [
    "an outage that the baseline met before it stopped",
    [cell(0, [0], [3000, 30]), cell(1, [0], [100, 40]), cell(2, [1000, 400], [0])],
    "wait rose_later before_after",
  ],
  ["an outage after a good canary", [STEADY, cell(60, [3000, 900], [0])], "wait rose_later before_after"],
  ["a small new route that always fails", [STEADY, cell(0, [8, 8], [0], "new")], "wait new_route same_time"],
  ["a healthy new route", [STEADY, cell(0, [500, 3], [0], "new")], "pass within_margin same_time"],
  [
    "a bad route that the baseline barely served",
    [STEADY, cell(0, [900, 300], [2], "new")],
    "wait too_few_runs same_time",
  ],
  ["no endings", [cell(0, [2000, 0, 2000], [2000, 20])], "wait unknown_endings same_time"],
  ["no endings on either side", [cell(0, [9000, 0, 9000], [9000, 0, 9000])], "wait unknown_endings same_time"],
  [
    "endings that stopped a moment ago",
    [cell(0, [9000, 90], [9000, 90]), cell(1, [40, 0, 40], [40])],
    "wait unknown_endings same_time",
  ],
  ["some unknown on both sides", [cell(0, [5000, 50, 250], [5000, 50, 250])], "pass within_margin same_time"],
  ["endings that the baseline hid", [cell(0, [1000, 50], [1000, 0, 1000])], "wait too_few_runs same_time"],
])("%s", (_, cells, expected) => {
  const { verdict, reason, basis } = judge(cells, 0.02);
  expect(`${verdict} ${reason} ${basis}`).toBe(expected);
});

test("a margin of 0 passes only what is shown to be better", () => {
  expect(judge([STEADY], 0).verdict).toBe("wait");
  expect(judge([cell(0, [2000, 20], [2000, 100])], 0).verdict).toBe("pass");
});

test("the strata hold each of the candidate's runs once, and none of the baseline's twice", () => {
  const size = fc.constantFrom(0, 0, 1, 3, 200);
  const places = fc.uniqueArray(fc.tuple(fc.nat(200), fc.constantFrom("a", "b", "c"), size, size), {
    selector: ([minute, route]) => `${minute} ${route}`,
    maxLength: 60,
    size: "max",
  });
  fc.assert(
    fc.property(places, (drawn) => {
      // One of the baseline's cells at a time is marked as bad, to see how often it is counted.
      for (const marked of drawn.slice(0, 5)) {
        const cells = drawn.map((one) => cell(one[0], [one[2]], [one[3], one === marked ? one[3] : 0], one[1]));
        const { all } = stratify(cells);
        expect(runsOf(all, "candidate")).toBe(runsOf(cells, "candidate"));
        expect([0, marked[3]]).toContain(sumRuns(all, "baseline").bad.bad);
      }
    }),
    { seed: 1 },
  );
});

// The benchmark measures the error rates. These few releases catch a method that is plainly broken.
test.each(SCENARIOS)("simulated releases: $goal, $name", ({ goal, name, world }) => {
  const watched = goal === "harmless" || goal === "fivefold" ? "fail" : "pass";
  const runs = name.includes("the same") ? 1500 : 600;
  const given = [1, 2, 3, 4, 5].filter((seed) => rollOut(world, `test ${seed}`, runs, watched)[watched]).length;
  if (goal === "fivefold") expect(given).toBeGreaterThanOrEqual(3);
  else expect(given).toBeLessThanOrEqual(goal === "never_passes" ? 0 : 1);
});
