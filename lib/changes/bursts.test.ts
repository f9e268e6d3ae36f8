import { expect, test } from "vitest";
import { repeatedCalls } from "./bursts";

/** Someone's bad calls, evenly spread between two minutes. */
function caller(count, from, to, route = "summarize") {
  const startMs = (at) => (from + ((to - from) * at) / count) * 60_000;
  const calls = Array.from({ length: count }, (_, at) => ({ series: { cell: { route } }, startMs: startMs(at) }));
  return { user: null, calls };
}

const repeated = (callers, badCalls = 1000) => repeatedCalls(callers, ({ ending }) => !ending, badCalls, 120 * 60_000);

test("other endings around a burst do not hide it", () => {
  const [burst, others] = [caller(30, 10, 13), caller(60, 0, 60)];
  for (const { series } of others.calls) series.ending = "failed";
  const calls = [...burst.calls, ...others.calls].sort((one, other) => one.startMs - other.startMs);
  expect([...repeated([{ user: null, calls }])]).toEqual(burst.calls.slice(1));
});

test("a burst counts as its first call", () => {
  const burst = caller(30, 10, 13);
  expect([...repeated([burst])]).toEqual(burst.calls.slice(1));
});

test.each([
  ["two calls", [caller(2, 10, 11)], 0],
  ["trouble that lasts", [caller(60, 10, 70)], 0],
  ["the longest burst", [caller(199, 10, 11)], 198],
  ["the shortest runaway loop", [caller(200, 10, 11)], 0],
  ["a runaway loop of a few more", [caller(250, 10, 11)], 0],
  ["a runaway loop", [caller(300, 10, 11)], 0],
  ["ten minutes that are over", [caller(30, 10, 20)], 29],
  ["ten minutes that may go on", [caller(30, 110, 120)], 0],
  ["two callers at once", [caller(5, 10, 12), caller(5, 10, 12)], 8],
  ["three callers at once", [caller(5, 10, 12), caller(5, 10, 12), caller(5, 11, 13)], 0],
  ["three callers in turn", [caller(5, 10, 12), caller(5, 20, 22), caller(5, 30, 32)], 12],
  ["three callers on two routes", [caller(5, 10, 12), caller(5, 10, 12), caller(5, 10, 12, "export")], 12],
])("the repeats among %s", (_, callers, count) => {
  expect(repeated(callers).size).toBe(count);
});

test("a caller who made every bad call has no burst", () => {
  expect(repeated([caller(30, 10, 13)], 30).size).toBe(0);
});
