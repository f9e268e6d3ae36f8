// Type-checks the Python SDK and runs its tests. Arguments go to pytest.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { ROOT } from "../support/command";
import { sdkEnvironment } from "./environment";

const env = { ...process.env, ...(await sdkEnvironment()) };

function run(tool: string, ...options: string[]): void {
  const { status } = spawnSync(tool, options, { cwd: path.join(ROOT, "sdk/python"), env, stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

run("mypy");
run("pytest", "-q", ...process.argv.slice(2));
