// Builds sdk/node and writes its tarball. It works in a folder of its own, so that two can run at once.
import { execFileSync, execSync } from "node:child_process";
import { copyFile, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { bundleOptions, ROOT } from "./checkout.js";

const SDK = path.join(ROOT, "sdk", "node");

/** One CommonJS build with an ES module in front, so that an application that loads both has one set-up. */
async function bundle(folder: string): Promise<void> {
  for (const entry of ["index", "register"]) {
    const outfile = path.join(folder, `${entry}.js`);
    await build({ ...bundleOptions(`sdk/node/src/${entry}.ts`), format: "cjs", outfile, write: true });
  }
  await writeFile(path.join(folder, "index.mjs"), 'export * from "./index.js";\n');
}

/** The compiler leaves `@/` paths as they are, which is why sdk/node/src imports by relative ones. */
async function declareTypes(folder: string): Promise<void> {
  const tsc = path.join(path.dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");
  const flags = ["--project", path.join(SDK, "tsconfig.build.json"), "--outDir", path.join(folder, "types")];
  execFileSync(process.execPath, [tsc, ...flags], { stdio: ["ignore", process.stderr, process.stderr] });
  for (const name of ["index.d.ts", "index.d.mts"]) {
    await writeFile(path.join(folder, name), 'export * from "./types/sdk/node/src/index.js";\n');
  }
  await writeFile(path.join(folder, "register.d.ts"), "export {};\n");
}

const { values } = parseArgs({ options: { "pack-destination": { type: "string", default: "." } } });
// npm runs a script in the package's root, and says here where the user was.
const destination = path.resolve(process.env.INIT_CWD ?? ".", values["pack-destination"]);
const folder = await mkdtemp(path.join(tmpdir(), "lastword-sdk-"));
try {
  await bundle(folder);
  await declareTypes(folder);
  await copyFile(path.join(SDK, "package.json"), path.join(folder, "package.json"));
  await copyFile(path.join(ROOT, "docs", "reference", "sdk.md"), path.join(folder, "README.md"));
  await mkdir(destination, { recursive: true });
  const env = { ...process.env, npm_config_pack_destination: destination };
  // An outer npm passes its flags down.
  execSync("npm pack --loglevel=warn --dry-run=false --global=false", { cwd: folder, env, stdio: "inherit" });
} finally {
  await rm(folder, { recursive: true, force: true });
}
