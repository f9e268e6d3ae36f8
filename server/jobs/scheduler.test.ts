import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { measured } from "../metrics/jobs";
import { createLog } from "../runtime/log";
import { pauseAfter, startScheduler } from "./scheduler";

const PATIENT = { timeout: 30_000 };

test("a slow job never overlaps itself, and stopping waits for it", async () => {
  const events: string[] = [];
  const run = async () => {
    events.push("start");
    await sleep(10);
    events.push("end");
  };
  const scheduler = startScheduler([{ name: "slow", everyMs: 1, run }], createLog("silent"));
  await vi.waitFor(() => expect(events.length).toBeGreaterThan(4), PATIENT);
  await scheduler.stop();
  expect(events.join(" ")).toMatch(/^(start end ?)+$/);
});

test("a failing job goes on, is logged ever more seldom, and is logged when it recovers", async () => {
  const lines: { msg: string; failures: number }[] = [];
  const log = createLog("info", { write: (line) => lines.push(JSON.parse(line)) });
  let runs = 0;
  const run = async () => {
    if (++runs <= 5) throw new Error("away");
  };
  const scheduler = startScheduler([{ name: "flaky", everyMs: 1, run }], log);
  await vi.waitFor(() => expect(runs).toBeGreaterThan(6), PATIENT);
  await scheduler.stop();
  expect(lines.map(({ msg, failures }) => `${msg} ${failures}`)).toEqual([
    "Background job failed 1",
    "Background job failed 2",
    "Background job failed 4",
    "Background job recovered 5",
  ]);
});

test("stopping does not wait out the pause", async () => {
  const run = vi.fn(async () => {});
  await startScheduler([{ name: "hourly", everyMs: 3_600_000, run }], createLog("silent")).stop();
  expect(run).toHaveBeenCalledOnce();
});

test("a long run is told of a stop, also where the job is measured", async () => {
  const run = vi.fn((_, stopping) => once(stopping, "abort"));
  await startScheduler([measured({ name: "long", everyMs: 1, run })], createLog("silent")).stop();
  expect(run).toHaveResolvedTimes(1);
});

test("a job with a share of the time rests for longer after a slow run, but never for long", () => {
  const job = { everyMs: 1000, share: 0.2 };
  expect([10, 500, 60_000].map((ranMs) => pauseAfter(job, ranMs))).toEqual([1000, 2000, 10_000]);
  expect(pauseAfter({ everyMs: 1000 }, 60_000)).toBe(1000);
});
