import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, type Database } from "@/db/core/connect";
import { DEFAULT_SHARDS, distribute } from "@/db/core/distribute";
import { freePort } from "@/db/embedded/free-port";
import { openEmbedded } from "@/db/embedded/open";
import { createLog } from "@/server/runtime/log";
import { PACKAGE_ROOT } from "@/server/runtime/package-root";
import { createScratchDatabase } from "@/testing/scratch-database";
import { familyProcessorSeconds, findPostmaster, processorSeconds, residentMegabytes } from "./processes";

export interface BenchTarget {
  url: string;
  db: Database;
  /** Another copy of the app, on the same database. */
  startCopy(): Promise<App>;
  residentMegabytes(): number;
  processorSeconds(): { app: number; postgres: number };
  stop(signal?: NodeJS.Signals): Promise<void>;
}

interface TargetOptions {
  keptDataDir?: string;
  settings?: Record<string, string>;
  /** In place of the embedded database, a new one on this server, or spread over this coordinator and its workers. */
  nodes?: URL[];
  shards?: number;
}

interface App {
  url: string;
  pid: number;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

async function startApp(settings: Record<string, string>): Promise<App> {
  const port = settings.PORT ?? (await freePort());
  const quiet = { GRPC_PORT: "off", LOG_LEVEL: "warn", ALERT_INTERVAL_SECONDS: "3600" };
  const server = spawn(process.execPath, [path.join(PACKAGE_ROOT, "bin", "lastword.js")], {
    env: { PATH: process.env.PATH, PORT: String(port), ...quiet, ...settings },
    stdio: ["ignore", "ignore", "inherit"],
  });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/api/health`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error("The server did not start.");
    await sleep(200);
  }
  const stop = async (signal?: NodeJS.Signals): Promise<void> => {
    server.kill(signal);
    await once(server, "exit");
  };
  return { url, pid: server.pid as number, stop };
}

/**
 * The real command with its embedded database. A directory that is given is kept. Rules are left for the benchmark to
 * evaluate, so that it can time them.
 */
export async function startTarget({ keptDataDir, settings, nodes, shards }: TargetOptions = {}): Promise<BenchTarget> {
  const dataDir = keptDataDir ?? (await mkdtemp(path.join(tmpdir(), "lastword-bench-")));
  const scratch = nodes && (await createScratchDatabase(nodes));
  const server = await startApp({ DATA_DIR: dataDir, ...(scratch && { DATABASE_URL: scratch.url }), ...settings });
  const embedded = scratch ? undefined : await openEmbedded({ dataDir, role: "command", log: createLog("warn") });
  const databaseUrl = (scratch ?? embedded)?.url as string;
  const db = connect(databaseUrl);
  if (nodes && nodes.length > 1) await distribute(db, shards ?? DEFAULT_SHARDS);
  const postmaster = await findPostmaster(databaseUrl);
  return {
    url: server.url,
    db,
    startCopy: () => startApp({ DATA_DIR: dataDir, ...settings, DATABASE_URL: databaseUrl }),
    residentMegabytes: () => residentMegabytes(server.pid),
    processorSeconds: () => ({
      app: processorSeconds(server.pid),
      postgres: familyProcessorSeconds(postmaster),
    }),
    stop: async (signal) => {
      await db.close();
      await embedded?.close();
      await server.stop(signal);
      await scratch?.drop();
      if (!keptDataDir) await rm(dataDir, { recursive: true, force: true });
    },
  };
}

export async function withTarget<Result>(
  work: (target: BenchTarget) => Promise<Result>,
  options?: TargetOptions,
): Promise<Result> {
  const target = await startTarget(options);
  return work(target).finally(target.stop);
}
