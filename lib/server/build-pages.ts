import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { UserError } from "@/lib/user-error";
import { PACKAGE_ROOT } from "./package-root";

const SOURCE_FOLDERS = ["app", "components", "db", "lib", "public"];
const SOURCE_FILES = ["next.config.ts", "postcss.config.mjs", "proxy.ts", "package.json", "package-lock.json"];
const STAMP = path.join(PACKAGE_ROOT, ".next", "source-hash");

/** In a checkout, runs `next build` unless the last build was of this very source. A package comes built. */
export async function buildPagesIfStale(signal?: AbortSignal): Promise<void> {
  if (!existsSync(path.join(PACKAGE_ROOT, "app"))) return;
  const hash = await hashSource();
  if (existsSync(STAMP) && (await readFile(STAMP, "utf8")) === hash) return;
  console.error("Building the pages. This takes about a minute, and happens again only when the source changes.");
  const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
  const build = spawn(process.execPath, [next, "build"], {
    cwd: PACKAGE_ROOT,
    env: { ...process.env, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" },
    // Standard output stays free for what the command itself prints, such as `npm pack`'s file name.
    stdio: ["ignore", process.stderr, process.stderr],
    signal,
  });
  const [status] = await once(build, "exit");
  if (status !== 0) throw new UserError("The pages did not build. The reason is above.");
  await writeFile(STAMP, hash);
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
