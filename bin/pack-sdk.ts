// Builds lastword-sdk from sdk/node/src and writes its tarball.
import { execFileSync, execSync } from "node:child_process";
import { copyFile, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import root from "../package.json";

const ROOT = path.dirname(import.meta.dirname);
const ENTRY = path.join(ROOT, "sdk", "node", "src", "index.ts");

/** One CommonJS build with an ES module in front, so that an application that loads both has one set-up. */
async function bundle(folder: string): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [ENTRY],
    outfile: path.join(folder, "index.js"),
    bundle: true,
    platform: "node",
    target: "node20",
    format: "cjs",
    packages: "external",
    metafile: true,
  });
  await writeFile(path.join(folder, "index.mjs"), 'export * from "./index.js";\n');
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports.map((one) => one.path));
  const packages = imports.map((name) => name.split("/", name.startsWith("@") ? 2 : 1).join("/"));
  return [...new Set(packages)].filter((name) => !name.startsWith("node:")).sort();
}

/** The compiler leaves `@/` paths as they are, which is why sdk/node/src imports by relative ones. */
async function declareTypes(folder: string): Promise<void> {
  const config = path.join(folder, "tsconfig.json");
  const compilerOptions = {
    noEmit: false,
    incremental: false,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: ROOT,
    outDir: "types",
    typeRoots: [path.join(ROOT, "node_modules", "@types")],
  };
  await writeFile(
    config,
    JSON.stringify({ extends: path.join(ROOT, "tsconfig.json"), compilerOptions, files: [ENTRY], include: [] }),
  );
  const tsc = path.join(path.dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin", "tsc");
  execFileSync(process.execPath, [tsc, "--project", config], { stdio: ["ignore", process.stderr, process.stderr] });
  for (const name of ["index.d.ts", "index.d.mts"]) {
    await writeFile(path.join(folder, name), 'export * from "./types/sdk/node/src/index.js";\n');
  }
}

function manifest(packages: string[]): object {
  const versions: Record<string, string> = root.devDependencies;
  return {
    name: "lastword-sdk",
    version: root.version,
    description: "Records how every model call ended, for Lastword",
    type: "commonjs",
    engines: root.engines,
    main: "./index.js",
    types: "./index.d.ts",
    exports: { ".": { import: "./index.mjs", default: "./index.js" }, "./package.json": "./package.json" },
    files: ["index.*", "types/sdk/node/src", "types/lib/outcome/names.d.ts"],
    // The application and the SDK must share the API, so any recent one will do.
    dependencies: Object.fromEntries(
      packages.map((name) => [name, name === "@opentelemetry/api" ? "^1.9.0" : `^${versions[name]}`]),
    ),
  };
}

const { values } = parseArgs({ options: { "pack-destination": { type: "string", default: "." } } });
// npm runs a script in the package's root, and says here where the user was.
const destination = path.resolve(process.env.INIT_CWD ?? ".", values["pack-destination"]);
const folder = await mkdtemp(path.join(tmpdir(), "lastword-sdk-"));
try {
  const packages = await bundle(folder);
  await declareTypes(folder);
  await writeFile(path.join(folder, "package.json"), `${JSON.stringify(manifest(packages), null, 2)}\n`);
  await copyFile(path.join(ROOT, "docs", "sdk.md"), path.join(folder, "README.md"));
  await mkdir(destination, { recursive: true });
  const env = { ...process.env, npm_config_pack_destination: destination };
  // An outer npm passes its flags down.
  execSync("npm pack --loglevel=warn --dry-run=false --global=false", { cwd: folder, env, stdio: "inherit" });
} finally {
  await rm(folder, { recursive: true, force: true });
}
