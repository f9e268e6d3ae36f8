import { expect, test } from "vitest";
import { compareRates, evidenceAbove, evidenceOfHigher } from "./compare";
import { effective, formatProportion, proportionOf, remainder, shareOf, sumProportions } from "./proportion";
import { countedAt } from "./weights";

type Kept = [count: number, weight: number];
function rate(bad: Kept[], good: Kept[]) {
  const counted = (kept: Kept[]) => kept.map(([count, weight]) => countedAt(weight, count));
  return proportionOf(counted(bad), counted([...bad, ...good]));
}
const compare = (one, other) => [{ evidence: 6 }, { standardErrors: 3 }].map((rule) => compareRates(one, other, rule));
const errorsKept = (bad: number, good: number) => rate([[bad, 1]], [[good, 10]]);

test("the rate is weighted, and the counts beside it are what arrived", () => {
  expect(formatProportion(errorsKept(100, 990))).toBe("≈1% (100 of the 1,090 that arrived)");
  expect(rate([[100, 1]], [[990, 1]])).toEqual({ bad: 100, total: 1090 });
});

test("weights add up and come off again", () => {
  const [sampled, plain] = [rate([[3, 3.333]], [[70, 3.333]]), { bad: 5, total: 50 }];
  const both = sumProportions([sampled, plain]);
  expect(shareOf(both)).toBeCloseTo(14.999 / 293.309);
  expect(remainder(both, sampled)).toEqual(plain);
});

test("a sample of one in a thousand is as sure as the calls in it", () => {
  const { bad, total } = effective(rate([[4, 1000]], [[96, 1000]]));
  expect([bad, total]).toEqual([expect.closeTo(4), expect.closeTo(100)]);
  expect(compare(rate([[4, 1000]], [[96, 1000]]), rate([[1, 1000]], [[99, 1000]]))).toEqual(["same", "same"]);
});

test("one heavy call among light ones is one call's evidence", () => {
  const good: Kept[] = [
    [5000, 1],
    [100, 1000],
  ];
  expect(
    compare(
      rate(
        [
          [50, 1],
          [1, 1000],
        ],
        good,
      ),
      rate([[50, 1]], good),
    ),
  ).toEqual(["same", "same"]);
});

test("turning a sampler on is no change, and a rise under it is one", () => {
  expect(compare(errorsKept(100, 990), { bad: 100, total: 10_000 })).toEqual(["same", "same"]);
  expect(compare(errorsKept(300, 970), errorsKept(100, 990))).toEqual(["higher", "higher"]);
  expect(compare(errorsKept(20, 990), errorsKept(0, 990))).toEqual(["higher", "higher"]);
});

test("under one sampler, the evidence is that of the calls which arrived", () => {
  const arrived = evidenceOfHigher({ bad: 30, total: 40 }, { bad: 100, total: 1090 });
  expect(evidenceOfHigher(errorsKept(30, 10), errorsKept(100, 990))).toBeCloseTo(arrived);
  expect(evidenceAbove(errorsKept(30, 10), 1 / 101)).toBeCloseTo(evidenceAbove({ bad: 30, total: 40 }, 1 / 11));
});

test("no bad call among a few sampled ones proves little", () => {
  expect(compare({ bad: 20, total: 10_000 }, rate([], [[100, 100]]))).toEqual(["same", "same"]);
});

test("a heavy call takes nothing from what the light ones prove", () => {
  const [usual, raised] = [
    { bad: 50, total: 5000 },
    { bad: 300, total: 1000 },
  ];
  const [heavyBad, heavyGood] = [rate([[1, 1000]], []), rate([], [[1, 100_000]])];
  const plain = evidenceOfHigher(raised, usual);
  expect(evidenceOfHigher(sumProportions([raised, heavyBad]), usual)).toBeGreaterThan(plain);
  expect(evidenceOfHigher(raised, sumProportions([usual, heavyGood]))).toBeGreaterThan(plain);
  expect(evidenceAbove(sumProportions([raised, heavyBad]), 0.01)).toBeGreaterThan(evidenceAbove(raised, 0.01));
  expect(compare(sumProportions([raised, heavyGood]), usual)).not.toContain("higher");
});
