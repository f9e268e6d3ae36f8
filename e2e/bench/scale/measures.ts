import { setTimeout as sleep } from "node:timers/promises";
import { sumOf } from "@/lib/stats/lists";
import { FILTERS, scriptKilobytes, type Timing, timed, timeEach, timeLists } from "./reads";
import { figure, spread } from "./report";
import type { BenchTarget } from "./target";
import { bareCopy, databaseBytes, folded, ingest, ingestLongTrace } from "./writes";

const SCOPES = [
  "",
  "service=service-7",
  "model=model-4",
  "provider=openai",
  "environment=production",
  "service=absent",
];
const RANGES = ["range=24h", "range=7d"];

/** A shared machine's speed drifts within a minute, so the cases that are compared take turns. */
const INGEST_ROUNDS = 4;

/** Returns the plain rate. */
export async function reportIngest(target: BenchTarget, spans: number): Promise<number> {
  await ingest(target, { spans: spans / 8 });
  const each = spans / INGEST_ROUNDS;
  const rounds: number[][] = [];
  for (let round = 0; round < INGEST_ROUNDS; round++) {
    await folded(target);
    rounds.push([
      await bareCopy(target, each),
      await ingest(target, { spans: each, encodedFirst: true }),
      await ingest(target, { spans: each / 2, encodedFirst: true, withMessages: true }),
      await ingest(target, { spans: each / 2, encodedFirst: true, scattered: true }),
    ]);
  }
  const [copyRate, rate, messagesRate, spreadRate] = rounds[0].map(
    (_, at) => INGEST_ROUNDS / sumOf(rounds, (rates) => 1 / rates[at]),
  );
  figure("Bare COPY, rows a second", copyRate);
  figure("Spans a second", rate);
  figure("COPY is this many times faster", copyRate / rate, 1);
  for (const [name, shapeRate] of [
    ["With 3 kB of messages a call", messagesRate],
    ["With each trace spread over four batches", spreadRate],
  ] as const) {
    figure(`${name}, spans a second`, shapeRate);
    figure("  against the plain rate", shapeRate / rate, 2);
  }
  return rate;
}

/** Each path is asked once with each filter and range, after one request that loads its code. */
async function timeFiltered(target: BenchTarget, path: string, filters = FILTERS): Promise<Timing[]> {
  await timed(target, `${path}?range=1h&${filters[0]}`);
  return timeEach(
    target,
    filters.flatMap((filter) => RANGES.map((range) => `${path}?${filter}&${range}`)),
  );
}

/** Under a filter that no other read uses. */
async function reportFirstLoads(target: BenchTarget, name: string): Promise<void> {
  const paths = ["/", "/traces"].flatMap((page) => RANGES.map((range) => `${page}?service=service-11&${range}`));
  const timings = await timeEach(target, paths);
  figure(`${name}, ms`, timings.map(({ path, ms }) => `${path.replace(/\?.*=/, " ")}: ${Math.round(ms)}`).join(", "));
}

export async function reportStart(target: BenchTarget): Promise<void> {
  for (const seconds of [0, 15]) {
    const copy = await target.startCopy();
    await sleep(seconds * 1000);
    await reportFirstLoads({ ...target, url: copy.url }, `First loads ${seconds} s after a start`).finally(copy.stop);
  }
}

/** Returns the list's p95 in each of two passes. The first may have to read its pages from disk. */
export async function reportReads(target: BenchTarget): Promise<number[]> {
  await timed(target, "/api/v1/traces?range=1h");
  const listP95 = [spread("List", await timeLists(target)), spread("  asked again", await timeLists(target))];
  await reportFirstLoads(target, "First loads, with no count in memory");
  spread("Facets and rates", await timeFiltered(target, "/api/v1/metrics"));
  spread("Traces page", await timeFiltered(target, "/traces"));
  spread("Overview", await timeFiltered(target, "/", SCOPES));
  spread("Issues page", await timeFiltered(target, "/issues", SCOPES));
  const outcomes = ["truncated", "failed"].flatMap((outcome) => SCOPES.map((scope) => `outcome=${outcome}&${scope}`));
  spread("What changed", await timeFiltered(target, "/api/v1/changes", outcomes));
  return listP95;
}

export async function reportReadsUnderIngest(target: BenchTarget, spansASecond: number): Promise<void> {
  const done = new AbortController();
  const sending = ingest(target, { spans: spansASecond * 300 }, spansASecond, done.signal);
  const timings = await timeLists(target).finally(() => done.abort());
  spread(`List while ${Math.round(await sending)} spans a second come in`, timings);
}

export async function reportSize(target: BenchTarget): Promise<void> {
  const [{ spans }] = await target.db.writer`select sum(span_count)::float8 as spans from traces`;
  figure("Whole database, bytes a span", (await databaseBytes(target)) / spans);
  figure("JavaScript for /traces, gzipped kB", await scriptKilobytes(target, "/traces"));
}

export async function reportLongTraces(target: BenchTarget): Promise<void> {
  for (const size of [2500, 5000, 10_000]) {
    const { traceId, ms } = await ingestLongTrace(target, size);
    const page = await timed(target, `/traces/${traceId}`);
    figure(`${size} spans: ingest, then its page, ms`, `${Math.round(ms)}, ${Math.round(page.ms)}`);
  }
}
