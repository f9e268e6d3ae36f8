import { setImmediate, setTimeout } from "node:timers/promises";
import pLimit from "p-limit";

/** Other requests wait this long for each of their steps, and a page or a commit takes ten to twenty. */
const SLICE_MS = 5;
/** Collecting garbage lengthens slices, so after this much work others get a pause in which to take many steps. */
const REST = { afterMs: 40, forMs: 15 };
/** Not all of a record can be sliced. After a step of such a length, the pause is as long. */
const LONG_STEP_MS = { from: 60, to: 250 };

/** One waiter goes on in each turn of the event loop, however many large requests are in progress. */
const oneATurn = pLimit(1);

/** Cuts long work into slices: `if (pace.isDue) await pace.giveWay()`. */
export class Pace {
  private since = performance.now();
  private workedMs = 0;

  get isDue(): boolean {
    return performance.now() - this.since > SLICE_MS;
  }

  async giveWay(): Promise<void> {
    const stepMs = Math.min(performance.now() - this.since, LONG_STEP_MS.to);
    this.workedMs += stepMs;
    if (this.workedMs > REST.afterMs) {
      this.workedMs = 0;
      await setTimeout(stepMs > LONG_STEP_MS.from ? stepMs : REST.forMs);
    }
    await oneATurn(() => setImmediate());
    this.since = performance.now();
  }
}
