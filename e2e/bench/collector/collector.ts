import { execFileSync, spawn } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { freePort } from "@/db/embedded/free-port";
import { PACKAGE_ROOT } from "@/server/runtime/package-root";
import { started } from "../../support/started";

export const shipped = (name: string): string => path.join(PACKAGE_ROOT, "docs", "collector", `${name}.yaml`);

/** OTELCOL, or else ./distribution, which Go takes a few minutes to build the first time. */
export function findOrBuildCollector(): string {
  if (process.env.OTELCOL) return process.env.OTELCOL;
  const folder = path.join(PACKAGE_ROOT, "node_modules", ".cache", "collector");
  mkdirSync(folder, { recursive: true });
  // In a copy, since Go adds hundreds of indirect modules to go.mod.
  cpSync(path.join(import.meta.dirname, "distribution"), folder, { recursive: true });
  console.log("Building the Collector with Go. Set OTELCOL to use an otelcol-contrib that you have.");
  const unoptimized = "-gcflags=all=-N -l -dwarf=false";
  execFileSync("go", ["build", "-mod=mod", unoptimized, "-ldflags=-s -w", "-o", "otelcol", "."], { cwd: folder });
  return path.join(folder, "otelcol");
}

export interface Collector {
  /** Where it takes OTLP/HTTP. */
  url: string;
  log(): string;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

interface Setup {
  program: string;
  /** Its working directory, which holds a queue on disk. */
  folder: string;
  files: string[];
  /** Merged in last. */
  changes?: object;
  env?: Record<string, string>;
}

/** The files as they are, but on free ports. */
export async function startCollector({ program, folder, files, changes = {}, env }: Setup): Promise<Collector> {
  const [http, grpc] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const ports = {
    receivers: { otlp: { protocols: { http: { endpoint: http }, grpc: { endpoint: grpc } } } },
    service: { telemetry: { metrics: { level: "none" }, logs: { sampling: { enabled: false } } } },
  };
  const own = Object.entries({ "ports.yaml": ports, "changes.yaml": changes });
  for (const [name, config] of own) await writeFile(path.join(folder, name), JSON.stringify(config));
  const configs = [...files, ...own.map(([name]) => name)].map((file) => `--config=${file}`);
  const child = spawn(program, configs, { cwd: folder, env });
  const { exited, log } = await started("The Collector", child, "Everything is ready");
  return {
    url: `http://${http}`,
    log,
    stop: async (signal) => {
      child.kill(signal);
      await exited;
    },
  };
}
