// What lastword-sdk adds to a call, measured on the packed package.
import { spawnSync } from "node:child_process";
import { installSdk } from "../sdk/install";

const app = await installSdk();
const entry = await app.compile("e2e/bench/sdk/overhead.ts");
process.exitCode = spawnSync(process.execPath, [entry], { cwd: app.folder, env: {}, stdio: "inherit" }).status ?? 1;
await app.remove();
