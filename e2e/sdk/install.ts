import { execFile } from "node:child_process";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { ROOT } from "../support/command";
import { NEWEST_CLIENTS } from "../support/shell";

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

const FRAMEWORKS = ["@openai/agents", "langchain", "zod"].concat(
  ["core", "openai", "anthropic", "google-genai"].map((name) => `@langchain/${name}`),
);

/** Has the newest Node and clients, which this checkout cannot have, since it supports Node 20. */
const PINNED = path.join(ROOT, "e2e", "sdk", "newest");
export const NEWEST = NEWEST_CLIENTS ? path.join(ROOT, ".venv", "node-newest") : PINNED;

export type Versions = "oldest" | "newest";

/** The pinned packages at today's versions. */
export async function lockLatest(): Promise<void> {
  const { dependencies } = JSON.parse(await readFile(path.join(PINNED, "package.json"), "utf8"));
  const latest = Object.fromEntries(Object.keys(dependencies).map((name) => [name, "latest"]));
  await mkdir(NEWEST, { recursive: true });
  await writeFile(path.join(NEWEST, "package.json"), JSON.stringify({ type: "module", dependencies: latest }));
  await execute("npm", ["update", "--package-lock-only", "--no-audit", "--no-fund"], { cwd: NEWEST });
}

/** Gives the path of its Node. */
export async function installNewest(): Promise<string> {
  const stamp = path.join(NEWEST, "node_modules", ".installed");
  const lock = await readFile(path.join(NEWEST, "package-lock.json"), "utf8");
  if ((await readFile(stamp, "utf8").catch(() => "")) !== lock) {
    await execute("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: NEWEST });
    // Its script installs the binary for this platform.
    await execute("npm", ["rebuild", "node"], { cwd: NEWEST });
    await writeFile(stamp, lock);
  }
  return path.join(NEWEST, "node_modules", "node", "bin", "node");
}

export interface App {
  folder: string;
  /** The Node that it runs on. */
  node: string;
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
 * Packs the SDK and installs it in an empty folder. The other packages are links to this checkout's, or to the newest ones.
 * SDK_TEST_NODE names another Node for those.
 */
export async function installSdk(versions: Versions = "oldest"): Promise<App> {
  const newest = versions === "newest" ? await installNewest() : undefined;
  const node = newest ? (process.env.SDK_TEST_NODE ?? newest) : process.execPath;
  const folder = await mkdtemp(path.join(tmpdir(), "lastword-app-"));
  const links = (names: string[], from: string) =>
    names.map((name) => [name, `file:${path.join(from, "node_modules", name)}`]);
  await execute("npm", ["run", "pack:sdk", "--", "--pack-destination", folder], { cwd: ROOT });
  const [tarball] = await readdir(folder);
  const dependencies = Object.fromEntries([
    ...(newest ? links([...CLIENTS, ...FRAMEWORKS], NEWEST) : links(CLIENTS, ROOT)),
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
    return execute(node, [entry, ...args], {
      cwd: folder,
      env: patient,
      maxBuffer: 2 ** 26,
      timeout: 100_000,
    });
  }
  return { folder, node, compile, run, remove: () => rm(folder, { recursive: true, force: true }) };
}
