import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { pino } from "pino";
import type { TestProject } from "vitest/node";
import { openEmbedded } from "@/db/embedded/open";

declare module "vitest" {
  interface ProvidedContext {
    postgresUrl: string;
  }
}

/** Vitest's global set-up: one Postgres for the whole run, TEST_DATABASE_URL's or else an embedded one. */
export default async function setup(project: TestProject): Promise<(() => Promise<void>) | undefined> {
  if (process.env.TEST_DATABASE_URL) {
    project.provide("postgresUrl", process.env.TEST_DATABASE_URL);
    return;
  }
  const dataDir = await mkdtemp(path.join(tmpdir(), "lastword-test-"));
  const server = await openEmbedded({ dataDir, role: "server", log: pino({ level: "warn" }) });
  project.provide("postgresUrl", server.url);
  return async (): Promise<void> => {
    await server.close();
    await rm(dataDir, { recursive: true });
  };
}
