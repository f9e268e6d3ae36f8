// 200 agent runs that each send 2 spans a batch, at 4 batches a second. A span's cost includes the work that it leaves for later.
import { figure } from "../scale/report";
import { type BenchTarget, withTarget } from "../scale/target";
import { ingest } from "../scale/writes";
import { caughtUp, processorSecondsOf, repeatEvery, sendAll } from "./runs/cost";
import { OpenRuns } from "./runs/open-runs";

const [RUNS, SPANS_EACH, BATCH_EVERY_MS] = [200, 2, 250];

/** Microseconds a span, while sets of runs grow from `from` spans by this many batches each. */
async function costOfSpan(target: BenchTarget, from: number, batches: number, sets = 1): Promise<number> {
  const all = Array.from({ length: sets }, () => new OpenRuns(RUNS, from + batches * SPANS_EACH));
  for (const runs of all) await sendAll(target, from > SPANS_EACH ? runs.apart(from) : [runs.together(from)]);
  await caughtUp(target);
  const seconds = await processorSecondsOf(target, async () => {
    await repeatEvery(BATCH_EVERY_MS, sets * batches, (turn) =>
      sendAll(target, [all[turn % sets].together(SPANS_EACH)]),
    );
    await caughtUp(target);
  });
  return (seconds * 1e6) / (sets * batches * RUNS * SPANS_EACH);
}

await withTarget(async (target) => {
  await ingest(target, { spans: 16_384, scattered: true });
  const short = await costOfSpan(target, 2, 2, 10);
  figure("Processor time of a span at length 4, µs", short);
  // Each is sent for about as long as a trace of its length waits to be settled, or twice that.
  for (const [length, batches] of [
    [200, 28],
    [2000, 78],
  ]) {
    const cost = await costOfSpan(target, length, batches);
    figure(`At length ${length}, µs`, cost);
    figure("  against length 4 (goal: under 3)", cost / short, 2);
  }
});
