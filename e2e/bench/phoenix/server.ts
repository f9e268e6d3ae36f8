import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "@/db/core/connect";
import { freePort } from "@/db/embedded/free-port";
import { openEmbedded } from "@/db/embedded/open";
import { createLog } from "@/server/runtime/log";
import type { Env } from "../../support/shell";
import { familyProcessorSeconds, findPostmaster, residentMegabytes } from "../scale/processes";
import type { BenchTarget } from "../scale/target";

const STAYS_ON_THIS_MACHINE = {
  PHOENIX_HOST: "127.0.0.1",
  PHOENIX_TELEMETRY_ENABLED: "false",
  PHOENIX_ALLOW_EXTERNAL_RESOURCES: "false",
  PHOENIX_DISABLE_AGENT_ASSISTANT: "true",
  PHOENIX_ENABLE_MCP_SERVER: "false",
  PHOENIX_ALLOWED_SANDBOX_PROVIDERS: "NONE",
};

/** Phoenix on a Postgres of its own, with the build and settings of Lastword's embedded one. */
export async function withPhoenix<Result>(
  environment: Env,
  work: (target: BenchTarget) => Promise<Result>,
): Promise<Result> {
  const dataDir = await mkdtemp(path.join(tmpdir(), "lastword-phoenix-"));
  const postgres = await openEmbedded({ dataDir, role: "server", log: createLog("warn") });
  const db = connect(postgres.url);
  const port = await freePort();
  const server = spawn("python", [path.join(import.meta.dirname, "serve.py")], {
    cwd: dataDir,
    env: {
      ...environment,
      ...STAYS_ON_THIS_MACHINE,
      PHOENIX_PORT: String(port),
      PHOENIX_GRPC_PORT: String(await freePort()),
      PHOENIX_WORKING_DIR: path.join(dataDir, "phoenix"),
      PHOENIX_SQL_DATABASE_URL: postgres.url.replace(/^postgres:/, "postgresql:"),
      PHOENIX_LOGGING_LEVEL: "warning",
    },
    stdio: ["ignore", "ignore", "inherit"],
  });
  const exited = once(server, "exit");
  const url = `http://127.0.0.1:${port}`;

  async function stop(): Promise<void> {
    server.kill();
    await exited;
    await db.close();
    await postgres.close();
    await rm(dataDir, { recursive: true, force: true });
  }

  try {
    while (!(await fetch(`${url}/readyz`).catch(() => null))?.ok) {
      if (server.exitCode !== null || server.signalCode) throw new Error("Phoenix did not start.");
      await sleep(200);
    }
    const [pid, postmaster] = [server.pid as number, await findPostmaster(postgres.url)];
    return await work({
      url,
      db,
      residentMegabytes: () => residentMegabytes(pid),
      processorSeconds: () => ({ app: familyProcessorSeconds(pid), postgres: familyProcessorSeconds(postmaster) }),
      stop,
    });
  } finally {
    await stop();
  }
}
