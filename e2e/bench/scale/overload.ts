import { setTimeout as sleep } from "node:timers/promises";
import { type Timing, timed } from "./reads";
import { figure, spread } from "./report";
import type { BenchTarget } from "./target";
import { batchesOf, SPANS_PER_BATCH } from "./traffic";
import { post } from "./writes";

const SECONDS = 20;
const SENDERS = 240;

/**
 * Many senders, each on its own connection and heedless of Retry-After, offer this rate between them. One that is kept
 * waiting falls behind, so the rate that was really offered is reported. The list is read meanwhile.
 */
export async function reportOverload(target: BenchTarget, spansASecond: number): Promise<void> {
  const fresh = batchesOf({ spans: spansASecond * SECONDS * 2 });
  const [refusals, lists]: [Timing[], Timing[]] = [[], []];
  const pauseMs = (1000 * SENDERS * SPANS_PER_BATCH) / spansASecond;
  let [stored, unanswered, peakMegabytes] = [0, 0, 0];
  await Promise.all(Array.from({ length: SENDERS }, () => post(target.url, new Uint8Array())));
  const began = performance.now();
  const seconds = (): number => (performance.now() - began) / 1000;

  async function send(index: number): Promise<void> {
    let body: Uint8Array = fresh.next().value;
    for (let due = began + (pauseMs * index) / SENDERS; seconds() < SECONDS; due += pauseMs) {
      await sleep(Math.max(0, due - performance.now()));
      const sent = performance.now();
      const status = await post(target.url, body).catch(() => null);
      if (status === 200) [stored, body] = [stored + 1, fresh.next().value];
      else if (status === 503) refusals.push({ path: "/v1/traces", ms: performance.now() - sent });
      else if (status === null) unanswered++;
      else throw new Error(`Ingest answered ${status}`);
    }
  }

  async function read(): Promise<void> {
    while (seconds() < SECONDS) {
      lists.push(await timed(target, "/api/v1/traces?outcome=truncated"));
      peakMegabytes = Math.max(peakMegabytes, target.residentMegabytes());
      await sleep(250);
    }
  }

  await Promise.all([read(), ...Array.from({ length: SENDERS }, (_, index) => send(index))]);
  figure("Offered, spans a second", ((stored + refusals.length + unanswered) * SPANS_PER_BATCH) / seconds());
  figure("Stored, spans a second", (stored * SPANS_PER_BATCH) / seconds());
  figure("Requests whose connection broke", unanswered);
  spread("503", refusals);
  spread("List", lists);
  figure("Peak memory of the app, MB", peakMegabytes);
}
