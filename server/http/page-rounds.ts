// Pages are drawn on the thread that serves ingest, and a batch needs that thread many times, each after all the pages
// under way have had it. So costly pages go a few at a time, and while more are waiting ingest gets the time between.
import { setTimeout as sleep } from "node:timers/promises";

const COSTLY_PAGES = new Set(["/", "/traces", "/issues"]);
export const PAGES_A_ROUND = 3;
/** A page that waits for a slow query holds up the others no longer. */
const LONGEST_ROUND_MS = 2000;
/** Of a round's length. */
const INGEST_SHARE = 0.75;
/** A sender that has more to send comes back sooner than this. */
const INGEST_DONE_MS = 100;
const LOOK_MS = 20;

type Page = () => Promise<void>;

export function isCostlyPage(path: string): boolean {
  return COSTLY_PAGES.has(path);
}

/** Gives a function that runs a page in its turn. A page waits only behind a full round. */
export function pageRounds(
  ingestIdleMs: () => number,
  longestRoundMs = LONGEST_ROUND_MS,
): (page: Page) => Promise<void> {
  const waiting: (() => void)[] = [];
  let round: { beganAt: number; joined: number; running: number; timer: NodeJS.Timeout } | null = null;
  let isResting = false;

  async function end(ended: typeof round): Promise<void> {
    if (!ended || ended !== round) return;
    clearTimeout(ended.timer);
    round = null;
    isResting = true;
    const until = performance.now() + INGEST_SHARE * (performance.now() - ended.beganAt);
    while (waiting.length > 0 && performance.now() < until && ingestIdleMs() < INGEST_DONE_MS) await sleep(LOOK_MS);
    isResting = false;
    admit();
  }

  function admit(): void {
    while (waiting.length > 0 && !isResting && (round?.joined ?? 0) < PAGES_A_ROUND) waiting.shift()?.();
  }

  async function run(page: Page): Promise<void> {
    round ??= {
      beganAt: performance.now(),
      joined: 0,
      running: 0,
      timer: setTimeout(() => end(round), longestRoundMs).unref(),
    };
    const own = round;
    own.joined++;
    own.running++;
    try {
      await page();
    } finally {
      if (--own.running === 0) void end(own);
    }
  }

  return (page) =>
    new Promise((resolve) => {
      waiting.push(() => resolve(run(page)));
      admit();
    });
}
