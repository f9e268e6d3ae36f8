import { setTimeout as sleep } from "node:timers/promises";

const HEAD_START_MS = 120;

/** For a costly part that streams in. Started at once, it takes the thread while the page around it is still being sent. */
export function afterThePage(): Promise<void> {
  return sleep(HEAD_START_MS);
}
