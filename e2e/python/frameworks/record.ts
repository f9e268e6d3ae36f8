import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { groupBy } from "@/lib/base/group-by";
import { decodeLogs, decodeSpans } from "@/lib/otlp/decode";
import type { Exported } from "@/testing/frameworks/recordings";
import { SCENARIOS } from "@/testing/frameworks/scenarios";
import { startStandIn } from "@/testing/provider/stand-in";
import { type Env, shell } from "../../support/shell";
import { standInSettings, type TracedFramework } from "./senders";

interface Reported {
  /** Such as `step_limit.served`. */
  id: string;
  scenario: string;
  startedUs: number;
  /** The exception that reached the caller. */
  raised: string | null;
}

export interface Recording extends Reported, Exported {
  /** How many the stand-in received. */
  requests: number;
}

async function startCollector(): Promise<Exported & { url: string; close(): void }> {
  const all: Exported = { spans: [], logs: [] };
  const server = createServer(async (request, response) => {
    const encoding = request.headers["content-type"]?.includes("json") ? "json" : "protobuf";
    const sent = await buffer(request);
    const body = request.headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
    if (request.url === "/v1/logs") all.logs.push(...decodeLogs([encoding, body]).records);
    else all.spans.push(...decodeSpans([encoding, body]).records);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { ...all, url, close: () => server.close().closeAllConnections() };
}

/** Runs a program of `drivers` against the stand-in, and gives what each of its runs exported. `runs` is its input. */
export async function recordProgram(command: string, environment: Env, runs: object): Promise<Recording[]> {
  const [provider, collector] = await Promise.all([startStandIn(), startCollector()]);
  const folder = await mkdtemp(path.join(tmpdir(), "lastword-recording-"));
  const files = { RUNS: path.join(folder, "runs.json"), REPORT: path.join(folder, "report.json") };
  try {
    await writeFile(files.RUNS, JSON.stringify(runs));
    await shell(command, path.join(import.meta.dirname, "../drivers"), {
      ...standInSettings(provider.url),
      ...environment,
      ...files,
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
      OTEL_METRICS_EXPORTER: "none",
      OTEL_SERVICE_NAME: "shop",
    });
    const made: Reported[] = JSON.parse(await readFile(files.REPORT, "utf8"));
    // A bare run has no span of ours to name it, so its time does.
    const spansByRun = groupBy(collector.spans, (span) => made.findLast((run) => run.startedUs <= span.startUs));
    return made.map((run) => {
      const spans = spansByRun.get(run) ?? [];
      const logs = collector.logs.filter((log) => spans.some(({ spanId }) => spanId === log.spanId));
      return { ...run, requests: provider.requests(run.id).length, spans, logs };
    });
  } finally {
    provider.close();
    collector.close();
    await rm(folder, { recursive: true });
  }
}

/** Runs all of a framework's scenarios in one process, since its imports take longer than they do. */
export function record({ setup, settings }: TracedFramework, environment: Env): Promise<Recording[]> {
  const scripts = Object.entries(SCENARIOS).map(([name, { turns }]) => [name, turns.join(",")]);
  const driver = { DRIVER: setup.key.replaceAll("-", "_"), SETUP: `${setup.imports}\n${setup.instrument ?? ""}` };
  const command = "opentelemetry-instrument python run_scenarios.py";
  return recordProgram(command, { ...environment, ...settings, ...driver }, Object.fromEntries(scripts));
}
