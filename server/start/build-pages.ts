import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { UserError } from "@/lib/base/user-error";
import { SDK_TARBALL } from "../http/sdk-download";
import { PACKAGE_ROOT } from "../runtime/package-root";

const SOURCE_FOLDERS = ["app", "components", "db", "lib", "public", "sdk/node", "server"];
const SOURCE_FILES = [
  "next.config.ts",
  "postcss.config.mjs",
  "package.json",
  "package-lock.json",
  "bin/pack-sdk.ts",
  "docs/reference/sdk.md",
];
const STAMP = path.join(PACKAGE_ROOT, ".next", "source-hash");

/** In a checkout, builds the pages and packs the SDK, unless the last build was of this very source. A package comes built. */
export async function buildPagesIfStale(signal?: AbortSignal): Promise<void> {
  if (!existsSync(path.join(PACKAGE_ROOT, "app"))) return;
  const hash = await hashSource();
  if (existsSync(STAMP) && existsSync(SDK_TARBALL) && (await readFile(STAMP, "utf8")) === hash) return;
  console.error("Building the pages. This takes about a minute, and happens again only when the source changes.");
  const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
  await runNode([next, "build"], "The pages did not build.", signal);
  const pack = ["--import", "tsx", "bin/pack-sdk.ts", "--pack-destination", path.dirname(SDK_TARBALL)];
  await runNode(pack, "The SDK could not be packed.", signal);
  await writeFile(STAMP, hash);
}

async function runNode(args: string[], failure: string, signal?: AbortSignal): Promise<void> {
  const child = spawn(process.execPath, args, {
    cwd: PACKAGE_ROOT,
    env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
    // Standard output stays free for what the command itself prints, such as `npm pack`'s file name.
    stdio: ["ignore", process.stderr, process.stderr],
    signal,
  });
  const [status] = await once(child, "exit");
  if (status !== 0) throw new UserError(`${failure} The reason is above.`);
}

/** By content, since a checkout of another branch and back changes every time stamp and nothing else. */
async function hashSource(): Promise<string> {
  const files = inPackage(SOURCE_FILES);
  for (const folder of inPackage(SOURCE_FOLDERS)) {
    for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
      if (entry.isFile() && !/\.test\.tsx?$/.test(entry.name)) files.push(path.join(entry.parentPath, entry.name));
    }
  }
  const hash = createHash("sha256");
  for (const file of files.sort()) hash.update(`${path.relative(PACKAGE_ROOT, file)}\0`).update(await readFile(file));
  return hash.digest("hex");
}

function inPackage(names: string[]): string[] {
  return names.map((name) => path.join(PACKAGE_ROOT, name)).filter((file) => existsSync(file));
}
