// The time and size of `lastword backup` beside a running server, and of `lastword restore`. See docs/internals/performance.md.
import { execFile } from "node:child_process";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { parseArgs, promisify } from "node:util";
import { diskUse } from "@/db/projects/disk-use";
import { DAY_MS } from "@/lib/base/time";
import { PACKAGE_ROOT } from "@/server/runtime/package-root";
import { figure } from "./scale/report";
import { startTarget } from "./scale/target";
import { ingest, settle } from "./scale/writes";

const { values } = parseArgs({ options: { spans: { type: "string", default: "1000000" } } });
const newFolder = (): Promise<string> => mkdtemp(path.join(tmpdir(), "lastword-bench-"));
const [source, restored] = [await newFolder(), await newFolder()];
const file = path.join(source, "bench.backup");

async function seconds(dataDir: string, ...args: string[]): Promise<number> {
  const began = performance.now();
  const env = { PATH: process.env.PATH, DATA_DIR: dataDir };
  await promisify(execFile)(process.execPath, [path.join(PACKAGE_ROOT, "bin", "lastword.js"), ...args], { env });
  return (performance.now() - began) / 1000;
}

const target = await startTarget({ keptDataDir: source });
try {
  await ingest(target, { spans: Number(values.spans), overMs: 7 * DAY_MS });
  await settle(target);
  figure("Spans", Number(values.spans));
  figure("Database, MB", (await diskUse(target.db)).bytes / 1e6);
  figure("Backup, seconds", await seconds(source, "backup", file), 1);
  figure("File, MB", (await stat(file)).size / 1e6);
  figure("Check, seconds", await seconds(restored, "restore", "--check", file), 1);
  figure("Restore with its check, seconds", await seconds(restored, "restore", file), 1);
} finally {
  await target.stop();
  for (const folder of [source, restored]) await rm(folder, { recursive: true, force: true });
}
