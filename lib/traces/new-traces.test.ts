import { expect, test } from "vitest";
import { MINUTE_MS } from "@/lib/base/time";
import { parseListState } from "./list-state";
import { landsInSight, seenOf } from "./new-traces";

const now = new Date("2026-01-31T12:00:00Z");
const ago = (minutes) => new Date(+now - minutes * MINUTE_MS);

test.each([
  ["a short list shows any start in its range", "", 3, 1, [600], true],
  ["but none before it", "range=15m", 3, 1, [40], false],
  ["a slow run would land below the rows in sight", "", 50, 1, [40, 0], false],
  ["in heavy traffic a few land lower", "", 50, 0.001, [0.1, 0], true],
  ["but not all may", "", 50, 0.001, [0.1], false],
  ["another order puts them anywhere", "sort=tokens", 3, 1, [0], false],
])("%s", (_, query, rows, minutesApart, starts, inSight) => {
  const traces = Array.from({ length: rows }, (_, n) => ({ startTime: ago(n * minutesApart) }));
  const seen = seenOf(parseListState("default", new URLSearchParams(query)), traces, now);
  const earliest = starts.map((minutes) => ({ trace_id: "", start_time: ago(minutes).toISOString() }));
  expect(landsInSight({ count: starts.length, earliest }, seen)).toBe(inSight);
});
