import { setTimeout as sleep } from "node:timers/promises";
import { countPendingChanges } from "@/db/counts/fold";
import type { BenchTarget } from "../../scale/target";
import { send } from "../../scale/writes";

/** Of the app and Postgres together. */
export async function processorSecondsOf(target: BenchTarget, work: () => Promise<unknown>): Promise<number> {
  const before = target.processorSeconds();
  await work();
  const after = target.processorSeconds();
  return after.app + after.postgres - before.app - before.postgres;
}

export async function sendAll(target: BenchTarget, bodies: Iterable<Uint8Array>): Promise<void> {
  for (const body of bodies) await send(target, body);
}

export async function repeatEvery(ms: number, times: number, work: (turn: number) => Promise<void>): Promise<void> {
  const began = performance.now();
  for (let turn = 0; turn < times; turn++) {
    await work(turn);
    await sleep(Math.max(0, began + (turn + 1) * ms - performance.now()));
  }
}

/** Until lists and counts show all that was sent. */
export async function caughtUp({ db }: BenchTarget): Promise<void> {
  while ((await db.writer`select from traces where derive_at <= now() limit 1`).count > 0) await sleep(250);
  while ((await countPendingChanges(db)) > 0) await sleep(250);
}
