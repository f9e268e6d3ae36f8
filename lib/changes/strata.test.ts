import { expect, test } from "vitest";
import { stratify } from "./strata";

const calls = (count, route, startMs, bad, weight = 1) =>
  Array.from({ length: count }, () => ({ cell: { route, dimensions: {} }, stored: {}, startMs, bad, weight }));
const RISE = { fromMs: 10, toMs: 20 };

function fitOfTheClock(sample) {
  const { strata, fitOn, isDuring } = stratify(sample, RISE);
  return fitOn(strata[0], isDuring);
}

test("routes with few bad calls are judged together, and calls after the rise are in neither period", () => {
  const own = [...calls(3, "a", 9, true), ...calls(5, "a", 10, true), ...calls(2, "a", 20, true)];
  const { strata, hasEnded } = stratify([...own, ...calls(4, "b", 15, true), ...calls(2, "c", 15, false)], RISE);
  expect(
    strata.map(({ calls, before, during, bad }) => [calls, before, during, bad].map((list) => list.length)),
  ).toEqual([
    [10, 3, 5, 5],
    [6, 0, 6, 4],
  ]);
  expect(hasEnded).toBe(true);
});

test("a sampled call is one piece of evidence, however many it stands for", () => {
  const fit = (weight) => fitOfTheClock([...calls(10, "a", 0, false, weight), ...calls(10, "a", 15, true, weight)]);
  expect(fit(1)).toBeCloseTo(20 * Math.LN2 - 1.5);
  expect(fit(50)).toBeCloseTo(fit(1));
});

test("a rate that only wandered is no fit, however many calls show it", () => {
  const period = (startMs, bad) => [...calls(bad, "a", startMs, true), ...calls(2000 - bad, "a", startMs, false)];
  expect(fitOfTheClock([...period(0, 400), ...period(15, 580)])).toBe(0);
  expect(fitOfTheClock([...period(0, 400), ...period(15, 620)])).toBeGreaterThan(20);
});
