import { expect, test } from "vitest";
import { compareRates, evidenceAbove, evidenceOfHigher } from "./compare";

const of = (bad, total) => ({ bad, total });

test("evidence is the log-likelihood ratio, and only of a higher rate", () => {
  // Ten of ten against none of ten: each of twenty calls is twice as likely as at the shared rate.
  expect(evidenceOfHigher(of(10, 10), of(0, 10))).toBeCloseTo(20 * Math.LN2);
  expect(evidenceOfHigher(of(0, 10), of(10, 10))).toBe(0);
  expect(evidenceOfHigher(of(5, 100), of(50, 1000))).toBe(0);
  expect(evidenceOfHigher(of(5, 10), of(0, 0))).toBe(0);
});

test("a known rate is the limit of a very large sample", () => {
  expect(evidenceAbove(of(10, 10), 0.5)).toBeCloseTo(10 * Math.LN2);
  expect(evidenceAbove(of(12, 200), 0.01)).toBeCloseTo(evidenceOfHigher(of(12, 200), of(1e6, 1e8)), 2);
  expect(evidenceAbove(of(2, 200), 0.01)).toBe(0);
});

test.each([
  ["a clear rise", of(40, 200), of(10, 1000), {}, "higher"],
  ["a clear fall", of(10, 1000), of(40, 200), {}, "lower"],
  ["chance", of(14, 1000), of(10, 1000), {}, "same"],
  ["no calls", of(0, 0), of(10, 1000), {}, "too_few"],
  ["nothing to compare with", of(10, 10), of(0, 0), {}, "too_few"],
  ["a sure but slight rise", of(52_000, 1e6), of(50_000, 1e6), {}, "higher"],
  ["the same, under a least factor", of(52_000, 1e6), of(50_000, 1e6), { leastFactor: 1.1 }, "same"],
  ["a rise that rests on three calls", of(3, 3), of(0, 1000), { leastBad: 5 }, "same"],
  ["too few calls for a fall to show", of(0, 50), of(20, 1000), { leastExpected: 10 }, "too_few"],
  ["enough calls for a fall to show", of(10, 500), of(20, 1000), { leastExpected: 10 }, "same"],
])("%s", (_, one, other, rule, verdict) => {
  expect(compareRates(one, other, { evidence: 4.5, ...rule })).toBe(verdict);
  expect(compareRates(one, other, { standardErrors: 3, ...rule })).toBe(verdict);
});
