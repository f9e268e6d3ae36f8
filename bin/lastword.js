#!/usr/bin/env node
import { existsSync } from "node:fs";

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`lastword: Node 20.19 or later is needed, and this is ${process.version}.`);
  process.exit(1);
}

const bundle = new URL("../dist/cli.js", import.meta.url);
if (existsSync(new URL("../server/commands/cli.ts", import.meta.url))) {
  const { prepare } = await import("./checkout.js");
  await prepare({ "cli.js": "server/commands/cli.ts", "search-thread.js": "server/changes/search-thread.ts" });
} else if (!existsSync(bundle)) {
  console.error("lastword: This copy was never built. Install it again without --ignore-scripts, or from a tarball.");
  process.exit(1);
}
await import(bundle.href);
