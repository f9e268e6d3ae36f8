import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { build } from "esbuild";
import { ROOT } from "../support/command";
import { test as base } from "../support/test";
import { type StandIn, startStandIn } from "./stand-in";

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
const SDK_NEEDS = ["api", "exporter-trace-otlp-proto", "resources", "sdk-trace-node"].map(
  (name) => `@opentelemetry/${name}`,
);
const OTHERS = ["@opentelemetry/instrumentation-openai", "@types/node"];

export interface App {
  folder: string;
  /** Runs a file of the folder, or a TypeScript file of the repository as if it were there. */
  run(file: string, env?: Record<string, string | undefined>): Promise<{ stdout: string; stderr: string }>;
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

  async function run(file: string, env = {}) {
    const entry = file.endsWith(".ts") ? `${path.basename(file)}.mjs` : file;
    if (entry !== file) {
      const options = { bundle: true, platform: "node", format: "esm", packages: "external" } as const;
      await build({ ...options, entryPoints: [path.resolve(ROOT, file)], outfile: path.join(folder, entry) });
    }
    return execute(process.execPath, [entry], { cwd: folder, env, maxBuffer: 2 ** 26, timeout: 100_000 });
  }
  return { folder, run };
}

/** Stands between the exporter and the server, and keeps every byte that was exported. */
export interface Tap {
  url: string;
  exported(): string;
}

export const test = base.extend<{ provider: StandIn; tap: Tap }, { app: App }>({
  app: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const app = await installSdk();
      await use(app);
      await rm(app.folder, { recursive: true, force: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  provider: async ({}, use) => {
    const provider = await startStandIn();
    await use(provider);
    provider.close();
  },
  tap: async ({ request }, use) => {
    const bodies: Buffer[] = [];
    const server = createServer(async (incoming, response) => {
      const data = await buffer(incoming);
      const { "content-type": type = "", "x-lastword-project": project } = incoming.headers;
      bodies.push(data);
      const answer = await request.post(incoming.url ?? "", {
        data,
        headers: { "content-type": type, "x-lastword-project": String(project) },
      });
      response.writeHead(answer.status()).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use({
      url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      exported: () => Buffer.concat(bodies).toString("latin1"),
    });
    server.close().closeAllConnections();
  },
});
