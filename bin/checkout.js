// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";

export const ROOT = path.dirname(import.meta.dirname);

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  const file = path.join(ROOT, lockFile);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

/**
 * Runs `npm ci` unless node_modules already has what the lock file asks for.
 * @returns {void}
 */
export function installIfNeeded() {
  const installed = packagesIn("node_modules/.package-lock.json");
  const isInstalled = Object.entries(packagesIn("package-lock.json")).every(
    ([name, { version, optional }]) =>
      name === "" || installed[name]?.version === version || (optional && !installed[name]),
  );
  if (isInstalled) return;
  console.error("Installing packages.");
  // An outer npm passes its flags down, and with `npm link` or `npm install --global .` one of them is --global.
  const { status } = spawnSync("npm ci --ignore-scripts --include=dev --global=false --no-audit --no-fund", {
    cwd: ROOT,
    shell: true,
    stdio: ["ignore", process.stderr, process.stderr],
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string} entry
 * @returns {import("esbuild").BuildOptions & { write: false }}
 */
export function bundleOptions(entry) {
  return {
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    target: "node20",
    format: "esm",
    packages: "external",
    write: false,
  };
}

/**
 * Replaces a file in dist in one step, as another process may be loading it.
 * @param {string} name
 * @param {import("esbuild").BuildResult} bundle
 * @returns {boolean} whether the file changed
 */
export function saveBundle(name, bundle) {
  const file = path.join(ROOT, "dist", name);
  const code = bundle.outputFiles?.[0]?.text;
  if (!code || (existsSync(file) && readFileSync(file, "utf8") === code)) return false;
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(`${file}.${process.pid}`, code);
  renameSync(`${file}.${process.pid}`, file);
  return true;
}

/**
 * Installs if needed and bundles each entry into dist, which takes a fraction of a second.
 * @param {Record<string, string>} entries by the name of their bundle
 * @returns {Promise<void>}
 */
export async function prepare(entries) {
  installIfNeeded();
  const { build, stop } = await import("esbuild");
  for (const [name, entry] of Object.entries(entries))
    saveBundle(name, await build(bundleOptions(entry)).catch(() => process.exit(1)));
  await stop();
}
