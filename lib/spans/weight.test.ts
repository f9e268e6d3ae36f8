import { expect, test } from "vitest";
import { sampleRateWeight, thresholdWeight } from "./weight";

test.each([
  ["ot=th:0", 1],
  ["ot=th:8", 2],
  ["ot=th:c", 4],
  ["ot=th:4", 1.333],
  ["ot=th:e666", 10],
  ["ot=th:e6666666666666", 10],
  ["ot=th:ffc", 1024],
  ["ot=rv:0123456789abcd;th:c", 4],
  ["vendor=a, ot=th:c;rv:0123456789abcd ,other=b", 4],
  ["ot=rv:c0000000000000", undefined],
  ["bot=th:c", undefined],
  ["ot=rv:0123456789abcd,other=x;th:c", undefined],
  ["ot=depth:c", undefined],
  ["ot=th:C", undefined],
  ["ot=th:", undefined],
  ["ot=th:c00000000000000", undefined],
  ["ot=th:ffffffffffffff", undefined],
])("the trace state %s gives the weight %s", (traceState, weight) => {
  expect(thresholdWeight(traceState)).toBe(weight);
});

test.each([
  [{ SampleRate: 10 }, 10],
  [{ SampleRate: "37" }, 37],
  [{ SampleRate: 2.5 }, 2.5],
  [{ sampleRate: 4, SampleRate: 10 }, 4],
  ...[0, -5, 0.1, "", "often", true, [10], 1e9, Number.NaN].map((SampleRate) => [{ SampleRate }, undefined]),
])("the attributes %j give the weight %s", (attributes, weight) => {
  expect(sampleRateWeight(attributes)).toBe(weight);
});
