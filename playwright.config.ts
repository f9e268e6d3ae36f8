import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { defineConfig, type PlaywrightTestConfig } from "@playwright/test";
import { freePort } from "./db/embedded/free-port";
import { findChromium } from "./e2e/support/chromium";

/** The real command, on a free port and a new data directory. Workers load this file too, and inherit E2E_URL. */
async function ownServer(): Promise<PlaywrightTestConfig["webServer"]> {
  const [port, grpcPort] = await Promise.all([freePort(), freePort()]);
  const dataDir = mkdtempSync(path.join(tmpdir(), "lastword-e2e-"));
  process.on("exit", () => rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  process.env.E2E_URL = `http://localhost:${port}`;
  process.env.E2E_GRPC_PORT = String(grpcPort);
  return {
    command: "node bin/lastword.js",
    url: `${process.env.E2E_URL}/api/health`,
    // A blank setting counts as unset, which keeps the developer's own settings out.
    env: {
      PORT: String(port),
      GRPC_PORT: String(grpcPort),
      DATA_DIR: dataDir,
      ALERT_INTERVAL_SECONDS: "1",
      LOG_LEVEL: "warn",
      HOST: "",
      PUBLIC_URL: "",
      DATABASE_URL: "",
      RETENTION_DAYS: "",
    },
    // It builds first when the source has changed.
    timeout: 600_000,
    gracefulShutdown: { signal: "SIGTERM", timeout: 20_000 },
  };
}

const webServer = process.env.E2E_URL ? undefined : await ownServer();

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  projects: [
    { name: "node", testIgnore: "e2e/python/**" },
    { name: "python", testDir: "e2e/python" },
  ],
  webServer,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    baseURL: process.env.E2E_URL,
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    timezoneId: "UTC",
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-quic"] },
  },
});
