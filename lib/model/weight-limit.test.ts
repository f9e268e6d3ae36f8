import { expect, test } from "vitest";
import { MOST_EXACT_WEIGHTS, WeightLimit } from "./weight-limit";

const START = Date.UTC(2026, 0, 15);

test("a sampler with thousands of weights makes few series, and their sum stays right", () => {
  const limit = new WeightLimit([]);
  const sent = Array.from({ length: 20_000 }, (_, nth) => 1.01 + nth / 20);
  const kept = sent.map((weight, nth) => limit.apply(weight, START + nth * 1000) ?? 1);
  const sum = (weights: number[]) => weights.reduce((total, weight) => total + weight);
  expect(new Set(kept).size).toBeLessThanOrEqual(MOST_EXACT_WEIGHTS + 16);
  expect(sum(kept) / sum(sent)).toBeCloseTo(1, 2);
});

test("known and round weights stay exact when the allowance is used up", () => {
  const limit = new WeightLimit(Array.from({ length: MOST_EXACT_WEIGHTS }, (_, nth) => 101 + nth));
  expect([101, 10, 50, 1000].map((weight) => limit.apply(weight, START))).toEqual([101, 10, 50, 1000]);
  expect([30, 50]).toContain(limit.apply(37, START));
});
