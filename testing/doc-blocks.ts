import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const ROOT = path.join(import.meta.dirname, "..");

/** What follows this is written from the first page's set-ups, by frameworks/docs.test.ts. */
const GENERATED = "<!-- The rest is written from lib/setup";

export interface DocBlock {
  page: string;
  kind: string;
  code: string;
}

/** The code blocks of the README and the docs, but for generated ones. */
export function docBlocks(): DocBlock[] {
  const docs = readdirSync(path.join(ROOT, "docs"), { recursive: true, encoding: "utf8" });
  const pages = ["README.md", ...docs.filter((file) => file.endsWith(".md")).map((file) => `docs/${file}`)];
  return pages.flatMap((page) => {
    const [written = ""] = readFileSync(path.join(ROOT, page), "utf8").split(GENERATED);
    return [...written.matchAll(/```(\w*)\n(.*?)\n *```/gs)].map(([, kind = "", code = ""]) => ({ page, kind, code }));
  });
}

/** It points an exporter at Lastword, and does nothing else. */
export function isExporterSettings({ code }: DocBlock): boolean {
  return code.includes("_ENDPOINT=") && code.split("\n").every((line) => line.trim().startsWith("export OTEL_"));
}
