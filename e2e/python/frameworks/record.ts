import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { groupBy } from "@/lib/base/group-by";
import { parseBody } from "@/lib/otlp/parse-body";
import { type Exported, exportedIn } from "@/testing/frameworks/recordings";
import { SCENARIOS } from "@/testing/frameworks/scenarios";
import { startStandIn } from "@/testing/provider/stand-in";
import { type Env, shell } from "../../support/shell";
import { standInSettings, type TracedFramework } from "./senders";

interface Reported {
  scenario: string;
  way: "bare" | "served";
  startedUs: number;
  /** The exception that reached the caller. */
  raised: string | null;
}

export interface Recording extends Reported, Exported {
  /** Such as `step_limit.served`. */
  id: string;
  /** How many the stand-in received. */
  requests: number;
}

async function startCollector(): Promise<Exported & { url: string; close(): void }> {
  const all: Exported = { spans: [], logs: [] };
  const server = createServer(async (request, response) => {
    const signal = request.url === "/v1/logs" ? "logs" : "traces";
    const { spans, logs } = exportedIn(parseBody(signal, "protobuf", await buffer(request)));
    all.spans.push(...spans);
    all.logs.push(...logs);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { ...all, url, close: () => server.close().closeAllConnections() };
}

/** Runs all of a framework's scenarios in one process, since its imports take longer than they do. */
export async function record({ setup, settings }: TracedFramework, environment: Env): Promise<Recording[]> {
  const [provider, collector] = await Promise.all([startStandIn(), startCollector()]);
  const folder = await mkdtemp(path.join(tmpdir(), "lastword-recording-"));
  const report = path.join(folder, "report.json");
  const scripts = Object.entries(SCENARIOS).map(([name, { turns }]) => [name, turns.join(",")]);
  try {
    await shell("opentelemetry-instrument python run_scenarios.py", path.join(import.meta.dirname, "../drivers"), {
      ...environment,
      ...standInSettings(provider.url),
      ...settings,
      DRIVER: setup.key.replaceAll("-", "_"),
      SETUP: `${setup.imports}\n${setup.instrument ?? ""}`,
      SCRIPTS: JSON.stringify(Object.fromEntries(scripts)),
      REPORT: report,
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf",
      OTEL_METRICS_EXPORTER: "none",
      OTEL_SERVICE_NAME: "shop",
    });
    const runs: Reported[] = JSON.parse(await readFile(report, "utf8"));
    // A bare run has no span of ours to name it, so its time does.
    const spansByRun = groupBy(collector.spans, (span) => runs.findLast((run) => run.startedUs <= span.startUs));
    return runs.map((run) => {
      const id = `${run.scenario}.${run.way}`;
      const spans = spansByRun.get(run) ?? [];
      const logs = collector.logs.filter((log) => spans.some(({ spanId }) => spanId === log.spanId));
      return { ...run, id, requests: provider.requests(id).length, spans, logs };
    });
  } finally {
    provider.close();
    collector.close();
    await rm(folder, { recursive: true });
  }
}
