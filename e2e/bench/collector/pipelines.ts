import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeSpans } from "@/lib/otlp/decode";
import { recordingText } from "@/testing/frameworks/recordings";
import { modelTraces } from "@/testing/model-traces";
import { call, otlpJson, span, type TestSpan } from "@/testing/spans";
import { figure, heading } from "../scale/report";
import { type BenchTarget, withTarget } from "../scale/target";
import { check, reaching, storedSpans } from "./checks";
import { type Collector, shipped, startCollector } from "./collector";

const [MODEL_TRACES, OTHER_TRACES] = [1000, 19_000];
/** Past the 30 seconds that a tail sampler waits by default. */
const SLOW_CALL_MS = 35_000;

async function send({ url }: Collector, body: string): Promise<void> {
  const reply = await fetch(`${url}/v1/traces`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body,
  });
  if (!reply.ok) throw new Error(`The Collector answered ${reply.status}`);
}

async function sendSpans(collector: Collector, spans: TestSpan[]): Promise<void> {
  for (let at = 0; at < spans.length; at += 512) await send(collector, otlpJson(spans.slice(at, at + 512)));
}

/** A query, then for one request in twenty a slow call, then the root. One request in a hundred fails. */
async function sendCompanyTraffic(collector: Collector): Promise<TestSpan[]> {
  const roots = Array.from({ length: MODEL_TRACES + OTHER_TRACES }, (_, index) =>
    span({ name: "GET /orders", failed: index % 100 === 1, attributes: { "http.request.method": "GET" } }),
  );
  const [withCall, others] = [roots.slice(0, MODEL_TRACES), roots.slice(MODEL_TRACES)];
  const queries = roots.map((parent) =>
    span({ parent, name: "SELECT", attributes: { "db.system.name": "postgresql" } }),
  );
  await sendSpans(collector, [...queries, ...others]);
  await sleep(SLOW_CALL_MS);
  await sendSpans(
    collector,
    withCall.map((parent, index) => call({ parent, finish: index % 100 === 0 ? "length" : "stop" })),
  );
  await sendSpans(collector, withCall);
  return others;
}

/** Each sender's recorded or sample spans, in new traces and dated now. Gives the number of spans. */
async function sendEverySender(collector: Collector): Promise<number> {
  let sent = 0;
  for (const { spans } of modelTraces()) {
    const { traceId, start } = span();
    const shiftUs = start * 1000 - spans[0].startUs;
    const moved = spans.map((one, index) => ({
      ...one,
      traceId,
      spanId: (index + 1).toString(16).padStart(16, "0"),
      parentSpanId: null,
      startUs: one.startUs + shiftUs,
      endUs: one.endUs + shiftUs,
    }));
    await send(collector, recordingText({ spans: moved, logs: [] }));
    sent += spans.length;
  }
  return sent;
}

async function measure(target: BenchTarget, collector: Collector, elsewhere: Set<string>): Promise<void> {
  const others = await sendCompanyTraffic(collector);
  const wanted = 3 * MODEL_TRACES;
  check("Spans stored: the traces with a call, whole", await reaching(wanted, () => storedSpans(target)), wanted);
  const { calls, counts, matching_traces } = await (await fetch(`${target.url}/api/v1/metrics`)).json();
  check("Traces", matching_traces, MODEL_TRACES);
  check("Cut off, in percent", (100 * counts.truncated) / calls, 1);

  const failed = others.filter((root) => root.failed);
  const arrived = (roots: TestSpan[]): number => roots.filter(({ traceId }) => elsewhere.has(traceId)).length;
  check("Failed traces elsewhere", await reaching(failed.length, async () => arrived(failed)), failed.length);
  const fine = others.filter((root) => !root.failed);
  figure("Other traces elsewhere, in percent (goal: about 10)", (100 * arrived(fine)) / fine.length, 1);

  const recorded = await sendEverySender(collector);
  const stored = await reaching(wanted + recorded, () => storedSpans(target));
  check("Spans stored of every sender's traces", stored - wanted, recorded);
}

export async function filteredBesideSampled(program: string, folder: string): Promise<void> {
  heading("All three files: 95% of the traces have no call, and each call takes 35 seconds");
  const elsewhere = new Set<string>();
  const backend = createServer(async (request, response) => {
    for (const { traceId } of decodeSpans(await json(request)).records) elsewhere.add(traceId);
    response.writeHead(200, { "content-type": "application/json" }).end("{}");
  }).unref();
  await once(backend.listen(0, "127.0.0.1"), "listening");
  await withTarget(async (target) => {
    const exporters = {
      "otlp_http/lastword": { endpoint: target.url },
      "otlp_http/elsewhere": { encoding: "json", compression: "none" },
    };
    const collector = await startCollector({
      program,
      folder,
      files: ["lastword", "model-traces", "sampled-elsewhere"].map(shipped),
      changes: { exporters },
      env: { OTHER_BACKEND_URL: `http://127.0.0.1:${(backend.address() as AddressInfo).port}` },
    });
    await measure(target, collector, elsewhere).finally(collector.stop);
  });
}
