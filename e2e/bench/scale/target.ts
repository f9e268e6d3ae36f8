import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, type Database } from "@/db/core/connect";
import { freePort } from "@/db/embedded/free-port";
import { openEmbedded } from "@/db/embedded/open";
import { createLog } from "@/server/runtime/log";
import { PACKAGE_ROOT } from "@/server/runtime/package-root";
import { familyProcessorSeconds, processorSeconds } from "./processes";

export interface BenchTarget {
  url: string;
  db: Database;
  residentMegabytes(): number;
  processorSeconds(): { app: number; postgres: number };
  stop(): Promise<void>;
}

interface TargetOptions {
  keptDataDir?: string;
  settings?: Record<string, string>;
}

/**
 * The real command with its embedded database. A directory that is given is kept. Rules are left for the benchmark to
 * evaluate, so that it can time them.
 */
export async function startTarget({ keptDataDir, settings }: TargetOptions = {}): Promise<BenchTarget> {
  const dataDir = keptDataDir ?? (await mkdtemp(path.join(tmpdir(), "lastword-bench-")));
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    PORT: String(port),
    GRPC_PORT: "off",
    DATA_DIR: dataDir,
    LOG_LEVEL: "warn",
    ALERT_INTERVAL_SECONDS: "3600",
    ...settings,
  };
  const server = spawn(process.execPath, [path.join(PACKAGE_ROOT, "bin", "lastword.js")], {
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/api/health`).catch(() => null))?.ok) {
    if (server.exitCode !== null) throw new Error("The server did not start.");
    await sleep(200);
  }
  const postgres = await openEmbedded({ dataDir, role: "command", log: createLog("warn") });
  const db = connect(postgres.url);
  const [{ data_directory }] = await db.writer`show data_directory`;
  const postmaster = Number.parseInt(await readFile(path.join(data_directory, "postmaster.pid"), "utf8"), 10);
  return {
    url,
    db,
    residentMegabytes: () => Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024,
    processorSeconds: () => ({
      app: processorSeconds(server.pid as number),
      postgres: familyProcessorSeconds(postmaster),
    }),
    stop: async () => {
      await db.close();
      await postgres.close();
      server.kill();
      await once(server, "exit");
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
