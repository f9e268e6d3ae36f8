import { expect, test } from "vitest";
import { intervalOf } from "./interval";
import { excessAtMost, excessOf, isShownHigher, type Stratum } from "./sequential";

const stratum = (bad: number, total: number, otherBad: number, otherTotal: number): Stratum => ({
  candidate: { bad, total },
  baseline: { bad: otherBad, total: otherTotal },
});

function binomial(total: number, rate: number): number[] {
  const chances = [(1 - rate) ** total];
  for (let bad = 1; bad <= total; bad++) chances.push((chances[bad - 1] * (total - bad + 1) * rate) / bad / (1 - rate));
  return chances;
}

/** The exact chance that one look at one stratum gives a result. */
function chanceOf(sizes: number[], rates: number[], holds: (strata: Stratum[]) => boolean): number {
  let sum = 0;
  for (const [bad, chance] of binomial(sizes[0], rates[0]).entries()) {
    for (const [otherBad, otherChance] of binomial(sizes[1], rates[1]).entries()) {
      const both = chance * otherChance;
      if (both < 1e-7 || holds([stratum(bad, sizes[0], otherBad, sizes[1])])) sum += both;
    }
  }
  return sum;
}

test.each([
  [300, 300, 0.01],
  [50, 450, 0.05],
  [400, 20, 0.1],
  [100, 100, 0.5],
])("with %i runs against %i at a rate of %f, neither claim is wrong 1 time in 20", (own, others, rate) => {
  expect(chanceOf([own, others], [rate, rate], isShownHigher)).toBeLessThan(0.05);
  expect(chanceOf([own, others], [rate + 0.02, rate], (strata) => excessAtMost(strata) < 0.02)).toBeLessThan(0.05);
});

test("a clear rise is shown, and a fall is not", () => {
  expect(isShownHigher([stratum(25, 500, 5, 500)])).toBe(true);
  expect(isShownHigher([stratum(5, 500, 25, 500)])).toBe(false);
});

test("the excess is on the candidate's traffic, and a stratum without a baseline counts in full", () => {
  expect(excessOf([stratum(90, 900, 10, 100), stratum(1, 100, 9, 900)])).toBeCloseTo(0);
  expect(excessOf([stratum(9, 900, 9, 900), stratum(30, 100, 0, 0)])).toBeCloseTo(0.03);
});

test("a weight is no evidence", () => {
  const sampled = (bad: number, total: number) => ({
    bad,
    total,
    weighted: { bad: bad * 100, total: total * 100, badSquares: bad * 1e4, totalSquares: total * 1e4 },
  });
  const strata = [{ candidate: sampled(4, 100), baseline: sampled(1, 100) }];
  expect(isShownHigher(strata)).toBe(false);
  expect(excessAtMost(strata)).toBeCloseTo(excessAtMost([stratum(4, 100, 1, 100)]), 5);
});

test("one rate has Wilson's interval", () => {
  expect(intervalOf({ bad: 10, total: 100 })).toEqual({
    low: expect.closeTo(0.0552, 4),
    high: expect.closeTo(0.1744, 4),
  });
  expect(intervalOf({ bad: 0, total: 100 })).toEqual({ low: 0, high: expect.closeTo(0.037, 3) });
  expect(intervalOf({ bad: 0, total: 0 })).toEqual({ low: 0, high: 1 });
});
