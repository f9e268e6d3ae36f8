// `npm run dev`. Next reloads the pages; this restarts the server around them when its own code changes, and holds
// the database meanwhile.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { type BuildResult, context, type PluginBuild } from "esbuild";
import { runAndExit } from "@/server/commands/run";
import { createLog } from "@/server/runtime/log";
import { readSettings } from "@/server/runtime/settings";
import { stopSignal, untilAborted } from "@/server/start/stop-signal";
import { openDatabaseServer } from "@/server/start/with-runtime";
import { bundleOptions, ROOT, saveBundle } from "./checkout.js";

const BUNDLE = "dev.js";

async function develop(): Promise<void> {
  const settings = readSettings();
  const stopping = stopSignal();
  const database = await openDatabaseServer(settings, createLog(settings.logLevel), "server");
  let server: ChildProcess | undefined;

  async function stopServer(): Promise<void> {
    if (server?.kill()) await once(server, "exit");
  }

  async function restartIfChanged(result: BuildResult): Promise<void> {
    if (result.errors.length > 0 || (!saveBundle(BUNDLE, result) && server)) return;
    if (server) console.log("Server code changed; restarting.");
    await stopServer();
    server = spawn(process.execPath, [path.join(ROOT, "dist", BUNDLE), "start", "--dev", ...process.argv.slice(2)], {
      env: { ...process.env, DATABASE_URL: database.url },
      stdio: "inherit",
    });
  }

  const restart = { name: "restart", setup: (build: PluginBuild): void => build.onEnd(restartIfChanged) };
  const bundler = await context({ ...bundleOptions("server/commands/cli.ts"), plugins: [restart] });
  await bundler.watch();
  await untilAborted(stopping);
  // Ctrl-C reaches esbuild's own process too, which then never answers.
  void bundler.dispose().catch(() => {});
  await stopServer();
  await database.close();
}

await runAndExit(develop);
