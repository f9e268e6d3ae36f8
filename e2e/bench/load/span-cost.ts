// What a span costs in processor time, which a busy machine changes less than it does a rate.
import { figure, heading } from "../scale/report";
import { type BenchTarget, withTarget } from "../scale/target";
import { batchesOf, SPANS_PER_BATCH, type TraceShape } from "../scale/traffic";
import { post } from "../scale/writes";
import { recordedBatches } from "./batches/recorded";

const SENDERS = 4;

interface Traffic {
  bodies: Uint8Array[];
  spans: number;
}

function tidy(count: number, shape: TraceShape = {}): Traffic {
  const spans = count * SPANS_PER_BATCH;
  return { bodies: [...batchesOf({ spans, ...shape })], spans };
}

async function send({ url }: BenchTarget, { bodies }: Traffic): Promise<void> {
  const left = bodies.values();
  const sender = async (): Promise<void> => {
    for (const body of left) {
      const status = await post(url, body);
      if (status !== 200) throw new Error(`Ingest answered ${status}`);
    }
  };
  await Promise.all(Array.from({ length: SENDERS }, sender));
}

async function report(target: BenchTarget, name: string, make: (batches: number) => Traffic, batches: number) {
  // The first batches pay for compiling the code.
  await send(target, make(batches / 4));
  const traffic = make(batches);
  const before = target.processorSeconds();
  await send(target, traffic);
  const after = target.processorSeconds();
  heading(name);
  figure("The app, µs a span", ((after.app - before.app) * 1e6) / traffic.spans);
  figure("Postgres, µs a span", ((after.postgres - before.postgres) * 1e6) / traffic.spans);
  figure("Memory of the app, MB (goal: under 500)", target.residentMegabytes());
}

await withTarget(async (target) => {
  await report(target, "The scale benchmark's traffic", tidy, 200);
  await report(target, "With 3 kB of messages a call", (batches) => tidy(batches, { withMessages: true }), 80);
  await report(target, "Recorded runs of agent frameworks", recordedBatches, 40);
});
