import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base } from "@playwright/test";
import { freePort } from "../../db/embedded/free-port";

export const ROOT = path.resolve(import.meta.dirname, "..", "..");

export interface Running {
  child: ChildProcess;
  url: string;
  /** Standard output and error so far. */
  output(): string;
  /** The exit status, or null after a signal. */
  exited: Promise<number | null>;
}

export interface Lastword {
  dataDir: string;
  /** Runs the real command with only these settings, a free port and this test's data directory. */
  run(args?: string[], settings?: Record<string, string>): Promise<Running>;
  /** The same for a server, resolved once it says that it is ready. */
  start(settings?: Record<string, string>): Promise<Running>;
}

/** For tests that need processes of their own. Whatever still runs at the end of the test is stopped. */
export const test = base.extend<{ lastword: Lastword }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  lastword: async ({}, use) => {
    const dataDir = await mkdtemp(path.join(tmpdir(), "lastword-command-"));
    const started: Running[] = [];

    const run: Lastword["run"] = async (args = [], settings = {}) => {
      const env = {
        PATH: process.env.PATH,
        PORT: String(await freePort()),
        GRPC_PORT: "off",
        DATA_DIR: dataDir,
        ...settings,
      };
      const child = spawn(process.execPath, [path.join(ROOT, "bin", "lastword.js"), ...args], { env, cwd: dataDir });
      const chunks: Buffer[] = [];
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => chunks.push(chunk));
      const exited = once(child, "close").then(([status]) => status);
      const running = {
        child,
        url: `http://localhost:${env.PORT}`,
        output: () => String(Buffer.concat(chunks)),
        exited,
      };
      started.push(running);
      return running;
    };

    const start: Lastword["start"] = async (settings) => {
      const server = await run([], settings);
      await new Promise((resolve, reject) => {
        server.child.stdout?.on("data", () => server.output().includes("is ready") && resolve(undefined));
        server.exited.then(() => reject(new Error(`The server did not start:\n${server.output()}`)));
      });
      return server;
    };

    await use({ dataDir, run, start });
    for (const { child } of started) child.kill();
    await Promise.all(started.map(({ exited }) => exited));
    await rm(dataDir, { recursive: true, force: true, maxRetries: 10 });
  },
});
