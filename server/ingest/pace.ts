import { performance } from "node:perf_hooks";
import { setImmediate, setTimeout } from "node:timers/promises";
import pLimit from "p-limit";

/** Other requests wait this long for each of their steps, and a page or a commit takes ten to twenty. */
const SLICE_MS = 5;
/** Work that takes longer than this, as an ordinary batch does not, also rests now and then. */
const LONG_WORK_MS = 30;
const WORK_BETWEEN_RESTS_MS = 45;
/** A rest ends once nothing else has needed the thread for about as long as a commit takes. */
const REST_MS = { quiet: 8, most: 100 };
/** What waking from a timer alone may take. */
const IDLE_ACTIVE_MS = 0.3;

/** One waiter goes on in each turn of the event loop, however many large requests are in progress. */
const oneATurn = pLimit(1);
/** All long work rests together, or each would fill the other's rest. */
let workedMs = 0;
let resting: Promise<void> | undefined;

/** Lets other requests take all their steps at once: collecting garbage can make a slice five times as long. */
async function rest(): Promise<void> {
  const until = performance.now() + REST_MS.most;
  for (let isBusy = true; isBusy && performance.now() < until; ) {
    await setImmediate();
    const before = performance.eventLoopUtilization();
    await setTimeout(REST_MS.quiet);
    isBusy = performance.eventLoopUtilization(before).active > IDLE_ACTIVE_MS;
  }
  [workedMs, resting] = [0, undefined];
}

/** Cuts long work into slices: `if (pace.isDue) await pace.giveWay()`. */
export class Pace {
  private since = performance.now();
  private ownMs = 0;

  get isDue(): boolean {
    return performance.now() - this.since > SLICE_MS;
  }

  async giveWay(): Promise<void> {
    const stepMs = performance.now() - this.since;
    this.ownMs += stepMs;
    if (this.ownMs > LONG_WORK_MS) {
      workedMs += stepMs;
      if (workedMs > WORK_BETWEEN_RESTS_MS) resting ??= rest();
      await resting;
    }
    await oneATurn(() => setImmediate());
    this.since = performance.now();
  }
}
