import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import path from "node:path";

/** Runs the named programs of a folder in turn, or all of them when none is named. */
export function runPrograms(folder: string, chosen: string[], options: string[] = []): void {
  const names = readdirSync(folder)
    .filter((file) => file.endsWith(".ts") && file !== "run.ts")
    .map((file) => path.basename(file, ".ts"));
  const unknown = chosen.find((name) => !names.includes(name));
  if (unknown) {
    console.error(`There is no benchmark named ${unknown}. There are: ${names.join(", ")}.`);
    process.exit(2);
  }
  for (const name of chosen.length > 0 ? chosen : names) {
    console.log(`\n# ${name}\n`);
    const file = path.join(folder, `${name}.ts`);
    const { status } = spawnSync(process.execPath, ["--import", "tsx", file, ...options], { stdio: "inherit" });
    if (status !== 0) process.exitCode = 1;
  }
}
