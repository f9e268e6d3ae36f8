// `npm run bench` runs every benchmark in this folder; `npm run bench -- NAME [OPTION…]` runs one.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import path from "node:path";

const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts") && file !== path.basename(import.meta.filename))
  .map((file) => path.basename(file, ".ts"));
const [chosen, ...options] = process.argv.slice(2);
if (chosen && !names.includes(chosen)) {
  console.error(`There is no benchmark named ${chosen}. There are: ${names.join(", ")}.`);
  process.exit(2);
}

for (const name of chosen ? [chosen] : names) {
  console.log(`\n# ${name}\n`);
  const file = path.join(import.meta.dirname, `${name}.ts`);
  const { status } = spawnSync(process.execPath, ["--import", "tsx", file, ...options], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
