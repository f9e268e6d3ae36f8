import { setImmediate, setTimeout } from "node:timers/promises";
import pLimit from "p-limit";

/** Other requests wait this long for each of their steps, and a page or a commit takes about ten. */
const SLICE_MS = 5;
/** One record cannot be sliced. After a step of such a length, others get as long for all their steps. */
const LONG_STEP_MS = { from: 60, to: 250 };

/** One waiter goes on in each turn of the event loop, however many large requests are in progress. */
const oneATurn = pLimit(1);

/** Cuts long work into slices: `if (pace.isDue) await pace.giveWay()`. */
export class Pace {
  private since = performance.now();

  get isDue(): boolean {
    return performance.now() - this.since > SLICE_MS;
  }

  async giveWay(): Promise<void> {
    const stepMs = Math.min(performance.now() - this.since, LONG_STEP_MS.to);
    if (stepMs > LONG_STEP_MS.from) await setTimeout(stepMs);
    await oneATurn(() => setImmediate());
    this.since = performance.now();
  }
}
