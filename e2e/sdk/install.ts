import { execFile } from "node:child_process";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { ROOT } from "../support/command";

const execute = promisify(execFile);

const CLIENTS = [
  "openai",
  "@anthropic-ai/sdk",
  "@google/genai",
  "ai",
  "@ai-sdk/openai",
  "@ai-sdk/anthropic",
  "@ai-sdk/google",
];
const SDK_NEEDS = ["api", "core", "otlp-exporter-base", "otlp-transformer", "resources", "sdk-trace-node"].map(
  (name) => `@opentelemetry/${name}`,
);
const OTHERS = ["@opentelemetry/instrumentation-openai", "@types/node"];

export interface App {
  folder: string;
  /** Writes a TypeScript file of the repository into the folder as JavaScript, and gives its name there. */
  compile(file: string): Promise<string>;
  remove(): Promise<void>;
  /** Runs a file of the folder, or compiles and runs one of the repository. */
  run(
    file: string,
    env?: Record<string, string | undefined>,
    args?: string[],
  ): Promise<{ stdout: string; stderr: string }>;
}

/**
 * Packs the SDK and installs it in an empty folder. The other packages are links to this checkout's, so that it needs no
 * network. SDK_TEST_CLIENTS names a folder with other versions of the providers' clients.
 */
export async function installSdk(): Promise<App> {
  const folder = await mkdtemp(path.join(tmpdir(), "lastword-app-"));
  const links = (names: string[], from: string) =>
    names.map((name) => [name, `file:${path.join(from, "node_modules", name)}`]);
  await execute("npm", ["run", "pack:sdk", "--", "--pack-destination", folder], { cwd: ROOT });
  const [tarball] = await readdir(folder);
  const dependencies = Object.fromEntries([
    ...links(CLIENTS, process.env.SDK_TEST_CLIENTS ?? ROOT),
    ...links([...SDK_NEEDS, ...OTHERS], ROOT),
    ["lastword-sdk", `file:${tarball}`],
  ]);
  await writeFile(path.join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  const flags = ["--offline", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--install-links=false"];
  await execute("npm", ["install", ...flags], { cwd: folder });

  async function compile(file: string) {
    const name = `${path.basename(file, ".ts")}.mjs`;
    const options = { bundle: true, platform: "node", format: "esm", packages: "external" } as const;
    await build({ ...options, entryPoints: [path.resolve(ROOT, file)], outfile: path.join(folder, name) });
    return name;
  }

  async function run(file: string, env = {}, args: string[] = []) {
    const entry = file.endsWith(".ts") ? await compile(file) : file;
    // A busy test machine must not lose spans.
    const patient = { OTEL_EXPORTER_OTLP_TIMEOUT: "30000", ...env };
    return execute(process.execPath, [entry, ...args], {
      cwd: folder,
      env: patient,
      maxBuffer: 2 ** 26,
      timeout: 100_000,
    });
  }
  return { folder, compile, run, remove: () => rm(folder, { recursive: true, force: true }) };
}
