import { expect, test } from "vitest";
import { MINUTE_MS } from "@/lib/base/time";
import { downtimesBetween, isInterrupted, stretched } from "./downtime";

const at = (minute: number) => new Date(minute * MINUTE_MS);
const windows = (pairs: number[][]) => pairs.map(([from, to]) => ({ from: at(from), to: at(to) }));

// biome-ignore format: a table
test.each([
  ["no heartbeat was ever noted", [], []],
  ["a restart took 15 seconds", [[0, 40], [40.25, 100]], []],
  ["one uptime covers the gap between others", [[0, 100], [10, 20], [60, 70]], []],
  ["it was away twice", [[0, 20], [30, 40], [90, 100]], [[20, 30], [40, 90]]],
  ["it is still away", [[0, 20]], [[20, 100]]],
])("downtimes when %s", (_, uptimes, downtimes) => {
  expect(downtimesBetween(windows(uptimes), at(100))).toEqual(windows(downtimes));
});

// biome-ignore format: a table
test.each([[19, 9], [25, 10], [35, 15], [40, 30], [60, 30], [92, 32], [100, 90]])(
  "ten minutes of uptime before minute %d begin at %d",
  (to, from) => {
    const downtimes = windows([[20, 30], [40, 90]]);
    expect(stretched(downtimes, { from: at(to - 10), to: at(to) }).from).toEqual(at(from));
  },
);

// biome-ignore format: a table
test.each([[0.6, 1], [3, 3], [600, 5]])("after %d minutes away, senders get %d to catch up", (length, minutes) => {
  const times = [-length - 0.1, -0.1, minutes - 0.1, minutes];
  expect(times.map((time) => isInterrupted(windows([[-length, 0]]), at(time)))).toEqual([false, true, true, false]);
});
