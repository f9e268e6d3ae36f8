import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { exporterSettings, nodeInstall, pythonSdkInstall, pythonSdkRun } from "@/lib/setup/snippets";

const LOCAL = { endpoint: "http://localhost:4318", project: DEFAULT_PROJECT };

test.each([
  ["guides/frameworks.md", [exporterSettings]],
  ["reference/sdk.md", [nodeInstall, pythonSdkInstall, pythonSdkRun]],
])("%s gives the first page's commands, which the browser tests run", (page, snippets) => {
  const doc = readFileSync(new URL(`../docs/${page}`, import.meta.url), "utf8");
  for (const snippet of snippets) expect(doc).toContain(`\`\`\`sh\n${snippet(LOCAL)}\n\`\`\``);
});
