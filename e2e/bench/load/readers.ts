// 20 people load the overview and the list of a project with 20,000 series, while a sender sends as fast as it can.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { HOUR_MS } from "@/lib/base/time";
import { type Timing, timed } from "../scale/reads";
import { figure, heading, spread } from "../scale/report";
import { SpanTemplate } from "../scale/span-template";
import { type BenchTarget, withTarget } from "../scale/target";
import { batchesOf, encodeRequest, SPANS_PER_BATCH } from "../scale/traffic";
import { settle } from "../scale/writes";

const [SERVICES, OPERATIONS, TRACES] = [20, 500, 50_000];
const [READERS, PAUSE_MS] = [20, 2000];
const [ALONE_MS, BESIDE_READERS_MS] = [6000, 15_000];
const READ = "wide";
const PAGES = [`/?project=${READ}`, `/traces?project=${READ}`];

async function send({ url }: BenchTarget, project: string, body: Uint8Array): Promise<void> {
  const headers = { "content-type": "application/x-protobuf", "x-lastword-project": project };
  const response = await fetch(`${url}/v1/traces`, { method: "POST", headers, body: Buffer.from(body) });
  await response.arrayBuffer();
  if (!response.ok) throw new Error(`Ingest answered ${response.status}`);
}

/** In words, since ingest would take an id out of a name. */
function nameOf(operation: number): string {
  const words = ["orders", "users", "carts", "items", "notes", "files", "plans", "teams", "tasks", "pages"];
  return `GET /${[...String(operation)].map((digit) => words[Number(digit)]).join("/")}`;
}

/** Six hours of traffic, with a rise in cut-offs in the last two. */
async function fill(target: BenchTarget): Promise<void> {
  const roots = Array.from({ length: OPERATIONS }, (_, at) => new SpanTemplate(nameOf(at), {}, { root: true }));
  const [whole, cutOff] = ["stop", "length"].map(
    (reason) =>
      new SpanTemplate("chat", {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai",
        "gen_ai.request.model": "gpt-4o",
        "gen_ai.response.finish_reasons": [reason],
      }),
  );
  const now = Date.now();
  for (let service = 0; service < SERVICES; service++) {
    const spans = Array.from({ length: TRACES / SERVICES }, (_, nth) => {
      const agoMs = 10_000 + Math.random() * 6 * HOUR_MS;
      const [traceId, rootId] = [randomBytes(16), randomBytes(8)];
      const shared = { traceId, startMs: now - agoMs, durationMs: 900 };
      const call = Math.random() < (agoMs < 2 * HOUR_MS ? 0.15 : 0.02) ? cutOff : whole;
      return [
        call.fill({ ...shared, spanId: randomBytes(8), parentSpanId: rootId }),
        roots[nth % OPERATIONS].fill({ ...shared, spanId: rootId }),
      ];
    }).flat();
    while (spans.length > 0) await send(target, READ, encodeRequest(service, now, spans.splice(0, 1000)));
  }
  await settle(target);
}

async function ingestFor(
  target: BenchTarget,
  project: string,
  ms: number,
): Promise<{ rate: number; slowestMs: number }> {
  const began = performance.now();
  let [sent, slowestMs] = [0, 0];
  for (const body of batchesOf({ spans: 10_000_000 })) {
    const sentAt = performance.now();
    await send(target, project, body);
    slowestMs = Math.max(slowestMs, performance.now() - sentAt);
    sent += SPANS_PER_BATCH;
    if (performance.now() - began > ms) break;
  }
  return { rate: sent / ((performance.now() - began) / 1000), slowestMs };
}

async function read(target: BenchTarget, nth: number, stop: AbortSignal): Promise<Timing[]> {
  const timings: Timing[] = [];
  await sleep((nth * PAUSE_MS) / READERS);
  for (let turn = nth; !stop.aborted; turn++) {
    const { path, ms, body } = await timed(target, PAGES[turn % PAGES.length]);
    if (body.includes("could not be worked out")) throw new Error("What changed failed");
    timings.push({ path, ms });
    await sleep(PAUSE_MS);
  }
  return timings;
}

async function reportBesideReaders(target: BenchTarget, project: string, alone: number): Promise<void> {
  const done = new AbortController();
  let peak = 0;
  const watch = setInterval(() => {
    peak = Math.max(peak, target.residentMegabytes());
  }, 500);
  const [{ rate, slowestMs }, ...timings] = await Promise.all([
    ingestFor(target, project, BESIDE_READERS_MS).finally(() => done.abort()),
    ...Array.from({ length: READERS }, (_, nth) => read(target, nth, done.signal)),
  ]).finally(() => clearInterval(watch));
  figure("Ingest against its rate alone (goal: 0.33)", rate / alone, 2);
  figure("Slowest batch, ms (goal: under 2,000)", slowestMs);
  figure("Peak memory, MB (goal: under 700)", peak);
  spread("Pages", timings.flat());
}

await withTarget(
  async (target) => {
    heading("A project with many series, on a heap of 512 MB");
    await fill(target);
    const [{ series }] = await target.db.reader`select count(*)::int as series from series`;
    figure("Series", series);
    for (const [name, path] of [
      ["The first overview after a start", PAGES[0]],
      ["The overview of another range", `${PAGES[0]}&range=12h`],
      ["The same again", `${PAGES[0]}&range=12h`],
    ]) {
      const before = target.processorSeconds().app;
      const { ms, body } = await timed(target, path);
      if (!body.includes("Copy summary")) throw new Error("The rise was not found");
      const usedMs = (target.processorSeconds().app - before) * 1000;
      figure(`${name}, ms`, `${Math.round(ms)}, with ${Math.round(usedMs)} of the app's processor`);
    }
    await timed(target, PAGES[1]);
    await ingestFor(target, "other", ALONE_MS / 3);
    const { rate } = await ingestFor(target, "other", ALONE_MS);
    figure("Ingest alone, spans a second", rate);

    heading(`${READERS} readers, and ingest into another project`);
    await reportBesideReaders(target, "other", rate);
    heading(`${READERS} readers, and ingest into the project that they read`);
    await reportBesideReaders(target, READ, rate);
  },
  { settings: { NODE_OPTIONS: "--max-old-space-size=512" } },
);
