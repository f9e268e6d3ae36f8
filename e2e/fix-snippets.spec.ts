import { symlink } from "node:fs/promises";
import path from "node:path";
import { test } from "@playwright/test";
import { build } from "esbuild";
import { expectRunsToPass } from "./fixes/check";
import { RUNS } from "./fixes/runs";
import { installNewest, NEWEST } from "./sdk/install";

test("every TypeScript snippet of the fix steps does what it says, with its real client", async () => {
  test.setTimeout(600_000);
  const node = await installNewest();
  const runs = RUNS.filter(({ language }) => language === "typescript");
  await expectRunsToPass(runs, async (folder) => {
    await symlink(path.join(NEWEST, "node_modules"), path.join(folder, "node_modules"));
    const entryPoints = [path.join(import.meta.dirname, "fixes/node/snippets-app.ts")];
    const outfile = path.join(folder, "app.mjs");
    await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", packages: "external" });
    return [node, outfile];
  });
});
