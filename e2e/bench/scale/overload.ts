import { setTimeout as sleep } from "node:timers/promises";
import { type Timing, timed } from "./reads";
import { figure, spread } from "./report";
import type { Target } from "./target";
import { batchesOf, SPANS_PER_BATCH } from "./traffic";
import { post } from "./writes";

const SECONDS = 20;

/** Offers batches at a fixed rate whatever the answers, and reads the list meanwhile. A refused batch is offered again. */
export async function reportOverload(target: Target, spansASecond: number): Promise<void> {
  const fresh = batchesOf({ spans: spansASecond * SECONDS * 2 });
  const [refused, refusals, lists]: [Uint8Array[], Timing[], Timing[]] = [[], [], []];
  const offers: Promise<void>[] = [];
  let [stored, peakMegabytes] = [0, 0];
  const began = performance.now();
  const seconds = (): number => (performance.now() - began) / 1000;

  async function offer(body: Uint8Array): Promise<void> {
    const sent = performance.now();
    const status = await post(target.url, body);
    if (status === 200) return void stored++;
    if (status !== 503) throw new Error(`Ingest answered ${status}`);
    refusals.push({ path: "/v1/traces", ms: performance.now() - sent });
    refused.push(body);
  }

  async function read(): Promise<void> {
    while (seconds() < SECONDS) {
      lists.push(await timed(target, "/api/v1/traces?outcome=truncated"));
      peakMegabytes = Math.max(peakMegabytes, target.residentMegabytes());
      await sleep(250);
    }
  }

  const reading = read();
  while (seconds() < SECONDS) {
    while (offers.length * SPANS_PER_BATCH < seconds() * spansASecond && seconds() < SECONDS)
      offers.push(offer(refused.pop() ?? fresh.next().value));
    await sleep(10);
  }
  await Promise.all([reading, ...offers]);
  figure("Offered, spans a second", (offers.length * SPANS_PER_BATCH) / SECONDS);
  figure("Stored, spans a second", (stored * SPANS_PER_BATCH) / seconds());
  spread("503", refusals);
  spread("List", lists);
  figure("Peak memory of the app, MB", peakMegabytes);
}
