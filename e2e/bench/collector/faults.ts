import { writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@/db/embedded/free-port";
import { collectorSetup } from "@/lib/setup/snippets";
import { figure, heading } from "../scale/report";
import { startTarget } from "../scale/target";
import { batchesOf, SPANS_PER_BATCH } from "../scale/traffic";
import { post } from "../scale/writes";
import { check, reaching, storedSpans } from "./checks";
import { type Collector, shipped, startCollector } from "./collector";

const SPANS = 100 * SPANS_PER_BATCH;
const OVERLOAD_MS = 15_000;

async function offer({ url }: Collector): Promise<void> {
  for (const body of batchesOf({ spans: SPANS })) {
    const status = await post(url, body);
    if (status !== 200) throw new Error(`The Collector answered ${status}`);
  }
}

function reportTries(collector: Collector): void {
  const failures = collector.log().match(/Exporting failed.*/g) ?? [];
  const matching = (pattern: RegExp): number => failures.filter((line) => pattern.test(line)).length;
  figure("Tries refused as overload", matching(/more than it can store/));
  figure("Tries that timed out", matching(/deadline ?exceeded/i));
  figure("Tries that failed in all", failures.length);
  check("Batches that the Collector dropped", matching(/Dropping|Rejecting/), 0);
}

/** The set-up page's configuration, with the default queue, time-outs and retries. */
export async function overloadAndRestart(program: string, folder: string, transport: "HTTP" | "gRPC"): Promise<void> {
  heading(`Defaults over ${transport}: an overload, a restart and kill -9`);
  const settings = { PORT: String(await freePort()), GRPC_PORT: String(await freePort()) };
  const start = () => startTarget({ keptDataDir: folder, settings });
  let target = await start();
  const file = path.join(folder, "collector.yaml");
  await writeFile(file, collectorSetup({ endpoint: target.url, project: "default" }));
  const overGrpc = {
    exporters: { otlp_grpc: { endpoint: `127.0.0.1:${settings.GRPC_PORT}`, tls: { insecure: true } } },
    service: { pipelines: { traces: { exporters: ["otlp_grpc"] } } },
  };
  const changes = transport === "gRPC" ? overGrpc : {};
  const collector = await startCollector({ program, folder, files: [file], changes });
  try {
    // Each write outlasts the 5 seconds that gRPC waits, so some commit after their sender has given up.
    await target.db.writer`
      create function slow() returns trigger language plpgsql as $$ begin
        perform pg_sleep(6) where clock_timestamp() < tg_argv[0]::timestamptz; return null;
      end $$`;
    const until = new Date(Date.now() + OVERLOAD_MS).toISOString();
    await target.db.writer.unsafe(`create trigger slow after insert on spans execute function slow('${until}')`);
    await offer(collector);
    await sleep(OVERLOAD_MS);
    for (const signal of ["SIGTERM", "SIGKILL"] as const) {
      const before = await storedSpans(target);
      await offer(collector);
      await reaching(before + 1, () => storedSpans(target));
      figure(`Spans stored at ${signal}`, await storedSpans(target));
      await target.stop(signal);
      target = await start();
    }
    check("Spans stored", await reaching(3 * SPANS, () => storedSpans(target)), 3 * SPANS);
    const { matching_traces } = await (await fetch(`${target.url}/api/v1/metrics`)).json();
    check("Traces counted", matching_traces, (3 * SPANS) / 4);
    reportTries(collector);
  } finally {
    await collector.stop();
    await target.stop();
  }
}

export async function collectorKilled(program: string, folder: string): Promise<void> {
  heading("lastword.yaml: kill -9 of the Collector while Lastword is away");
  const settings = { PORT: String(await freePort()) };
  const changes = { exporters: { "otlp_http/lastword": { endpoint: `http://127.0.0.1:${settings.PORT}` } } };
  const start = () => startCollector({ program, folder, files: [shipped("lastword")], changes });
  const killed = await start();
  await offer(killed).finally(() => killed.stop("SIGKILL"));
  const target = await startTarget({ settings });
  const collector = await start();
  try {
    check("Spans stored", await reaching(SPANS, () => storedSpans(target)), SPANS);
  } finally {
    await collector.stop();
    await target.stop();
  }
}
