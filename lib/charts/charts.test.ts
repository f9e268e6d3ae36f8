import fc from "fast-check";
import { expect, test } from "vitest";
import { HOUR_MS } from "@/lib/base/time";
import { axisTicks, linePaths } from "./geometry";
import { countsByBucket, periodOf, ratesByBucket, timelineOf } from "./timeline";

const at = (clock: string) => new Date(`2026-01-31T${clock}:00Z`);

test("buckets are round, and the outer ones count only what is in the window", () => {
  const timeline = timelineOf({ from: at("09:20"), to: at("12:10") }, 3);
  expect(timeline).toMatchObject({ start: at("09:00"), bucketMs: HOUR_MS, length: 4 });
  expect(periodOf(timeline, 0)).toEqual({ from: at("09:20"), to: at("10:00") });
  expect(periodOf(timeline, 2, 3)).toEqual({ from: at("11:00"), to: at("12:10") });
  const tallies = ["09:00", "09:00", "12:00", "15:00"].map((clock) => ({ bucket: at(clock), count: 2 }));
  expect(countsByBucket(timeline, tallies)).toEqual([4, 0, 0, 4]);
});

test("a bucket without calls has no rate, and breaks the line", () => {
  const rates = ratesByBucket([1, 0, 0, 2], [2, 4, 0, 2]);
  expect(rates).toEqual([0.5, 0, null, 1]);
  expect(linePaths(rates, 1).line).toBe("M12.50 50.00h0L37.50 100.00M87.50 0.00h0");
});

test("an axis ends at a round value that holds the peak", () => {
  expect(axisTicks(0.22, 4)).toEqual([0, 0.1, 0.2, 0.3]);
  expect(axisTicks(1, 4)).toEqual([0, 0.25, 0.5, 0.75, 1]);
  const holds = fc.property(fc.double({ min: 0.001, max: 1e7, noNaN: true }), (peak) => {
    const ticks = axisTicks(peak, 4);
    expect(ticks.length).toBeLessThanOrEqual(5);
    expect(ticks.at(-1)).toBeGreaterThanOrEqual(peak * (1 - 1e-8));
  });
  fc.assert(holds, { seed: 1 });
});
