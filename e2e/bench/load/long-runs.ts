// 50 runs of 600 spans, each adding one a second. A batch holds the new span of every run.
import { setTimeout as sleep } from "node:timers/promises";
import { percentile, type Timing, timed } from "../scale/reads";
import { figure } from "../scale/report";
import { type BenchTarget, withTarget } from "../scale/target";
import { ingest } from "../scale/writes";
import { caughtUp, processorSecondsOf, repeatEvery, sendAll } from "./runs/cost";
import { OpenRuns } from "./runs/open-runs";

const [RUNS, LENGTH] = [50, 600];
const SECONDS = { warm: 6, measured: 20, read: 12 };
const PAGES = ["/", "/traces"];

/** The median of each page, in milliseconds. */
async function timePages(target: BenchTarget, seconds: number): Promise<number[]> {
  const timings = PAGES.map((): Timing[] => []);
  for (const until = performance.now() + seconds * 1000; performance.now() < until; await sleep(200)) {
    for (const [at, page] of PAGES.entries()) timings[at].push(await timed(target, page));
  }
  return timings.map((ofPage) => percentile(ofPage, 0.5));
}

await withTarget(async (target) => {
  await ingest(target, { spans: 20_000 });
  const runs = new OpenRuns(RUNS, LENGTH + SECONDS.warm + SECONDS.measured + SECONDS.read);
  const grow = (seconds: number): Promise<void> =>
    repeatEvery(1000, seconds, () => sendAll(target, [runs.together(1)]));
  await sendAll(target, runs.apart(LENGTH));
  await caughtUp(target);
  await target.db.writer`vacuum (analyze)`;

  await grow(SECONDS.warm);
  const used = await processorSecondsOf(target, () => grow(SECONDS.measured));
  figure("Share of a core, % (goal: under 15)", (100 * used) / SECONDS.measured, 1);

  await timePages(target, 2);
  const [busy] = await Promise.all([timePages(target, SECONDS.read), grow(SECONDS.read)]);
  await caughtUp(target);
  const quiet = await timePages(target, SECONDS.read / 2);
  for (const [at, page] of PAGES.entries()) {
    figure(`${page} when quiet, and while they grow, ms`, `${Math.round(quiet[at])}, ${Math.round(busy[at])}`);
    figure("  against quiet (goal: under 1.5)", busy[at] / quiet[at], 2);
  }
});
