// What each SDK adds to a call. `node` or `python` measures only that one; Node's is the packed package.
import { spawnSync } from "node:child_process";
import { installSdk } from "../sdk/install";
import { measurePython } from "./sdk/python-overhead";

const only = process.argv[2];
if (only !== "python") {
  const app = await installSdk();
  const entry = await app.compile("e2e/bench/sdk/overhead.ts");
  for (const way of ["wrap", "preload"]) {
    const { status } = spawnSync(process.execPath, [entry, way], { cwd: app.folder, env: {}, stdio: "inherit" });
    process.exitCode ||= status ?? 1;
  }
  await app.remove();
}
if (only !== "node") await measurePython();
