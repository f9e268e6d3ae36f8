import { expect, test } from "vitest";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { nodeInstall, nodeRun, pythonSdkInstall, pythonSdkRun } from "@/lib/setup/snippets";
import { type DocBlock, docBlocks, isExporterSettings } from "./doc-blocks";

const LOCAL = { endpoint: "http://localhost:4318", project: DEFAULT_PROJECT };

/** The browser tests run these as the first page shows them. */
const FIRST_PAGE = [nodeInstall, nodeRun, pythonSdkInstall, pythonSdkRun].map((snippet) => snippet(LOCAL));

/** The kinds of block that a test reads from the page itself, and runs. */
const RUN_FROM_THE_PAGE: Record<string, string[]> = {
  "docs/tutorial.md": ["sh", "python", "js"],
  "docs/reference/sdk.md": ["ts", "python"],
};

const SENDS_SPANS = /OTEL_EXPORTER|lastword-sdk|(import|from|-m) lastword\b|opentelemetry-instrument/;

function isRun(block: DocBlock): boolean {
  // e2e/exporter-settings.spec.ts runs these, wherever they stand.
  if (isExporterSettings(block)) return true;
  return RUN_FROM_THE_PAGE[block.page]?.includes(block.kind) || FIRST_PAGE.includes(block.code);
}

test("every code block that gets a call in is one that a test runs", () => {
  const sending = docBlocks().filter(({ code }) => SENDS_SPANS.test(code));
  expect(sending.length).toBeGreaterThan(FIRST_PAGE.length);
  expect(sending.filter((block) => !isRun(block))).toEqual([]);
});
