import { setTimeout as sleep } from "node:timers/promises";
import type { BenchTarget } from "../scale/target";
import { SPANS_PER_BATCH } from "../scale/traffic";
import { post, SENDERS } from "../scale/writes";

const STALLED_MS = 120_000;

export interface Stored {
  acknowledgedSeconds: number;
  storedSeconds: number;
}

/** Both keep a span as a row of a table named `spans`. */
async function countSpans({ db }: BenchTarget): Promise<number> {
  const [{ count }] = await db.writer`select count(*)::int from spans`;
  return count;
}

/** Phoenix answers 503 while its queue is full, which leaves it plenty to do during the pause. */
async function sendAll({ url }: BenchTarget, batches: Uint8Array[]): Promise<void> {
  const waiting = batches.values();
  let acceptedAt = performance.now();
  const sender = async (): Promise<void> => {
    for (const body of waiting) {
      for (let status = await post(url, body); status !== 200; status = await post(url, body)) {
        if (status !== 503 || performance.now() - acceptedAt > STALLED_MS) throw new Error(`Ingest answered ${status}`);
        await sleep(1000);
      }
      acceptedAt = performance.now();
    }
  };
  await Promise.all(Array.from({ length: SENDERS }, sender));
}

/** Times full batches until another connection sees every span, since Phoenix acknowledges before it stores. */
export async function store(target: BenchTarget, batches: Uint8Array[]): Promise<Stored> {
  const before = await countSpans(target);
  const spans = batches.length * SPANS_PER_BATCH;
  const began = performance.now();
  await sendAll(target, batches);
  const acknowledgedSeconds = (performance.now() - began) / 1000;
  for (let [seen, grewAt] = [0, performance.now()]; ; ) {
    const stored = (await countSpans(target)) - before;
    const now = performance.now();
    if (stored === spans) return { acknowledgedSeconds, storedSeconds: (now - began) / 1000 };
    if (stored > seen) [seen, grewAt] = [stored, now];
    if (now - grewAt > STALLED_MS) throw new Error(`Only ${stored} of ${spans} acknowledged spans were stored`);
    // Counting takes the database's time, so it is rare until the end is near.
    const expectedMs = ((now - began) * (spans - stored)) / Math.max(stored, 1);
    await sleep(Math.min(Math.max(expectedMs / 4, 20), 2000));
  }
}
