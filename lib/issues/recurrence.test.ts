import { expect, test } from "vitest";
import { HOUR_MS } from "@/lib/base/time";
import { earlierBursts } from "./recurrence";

/** 200 calls an hour, of which these are bad. The window is the hours from `shownFrom` on. */
function bursts(bad, shownFrom) {
  const hours = bad.map((count, hour) => ({ from: hour * HOUR_MS, to: (hour + 1) * HOUR_MS, bad: count, total: 200 }));
  const window = { from: new Date(shownFrom * HOUR_MS), to: new Date(bad.length * HOUR_MS) };
  return earlierBursts(hours, window).map(({ from, to, bad }) => [from / HOUR_MS, to / HOUR_MS, bad]);
}

test.each([
  ["a steady rate", [55, 62, 70, 48, 66, 58, 61, 73], 6, []],
  ["the burst that is shown", [2, 1, 80, 90, 2, 1, 3, 2], 0, []],
  ["a burst that began before the range", [2, 1, 80, 90, 85, 88], 4, []],
  ["a burst with a lull", [2, 1, 80, 2, 85, 2], 0, []],
  ["a burst before the range", [2, 80, 2, 90, 2, 1, 3, 2], 6, [[1, 4, 172]]],
  ["two bursts in the range", [2, 80, 2, 1, 2, 1, 90, 2], 0, [[1, 2, 80]]],
])("earlier bursts of %s", (_, bad, shownFrom, expected) => {
  expect(bursts(bad, shownFrom)).toEqual(expected);
});
