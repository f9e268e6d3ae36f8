#!/usr/bin/env node
import { existsSync } from "node:fs";

// To `check`, an exit with 1 is a verdict, so whatever keeps it from starting exits with 3.
const isCheck = process.argv[2] === "check";
/** @returns {void} */
function couldNotAsk() {
  process.exitCode = 3;
}
if (isCheck) process.on("exit", couldNotAsk);

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`lastword: Node 20.19 or later is needed, and this is ${process.version}.`);
  process.exit(1);
}

const bundle = new URL(isCheck ? "../dist/check.js" : "../dist/cli.js", import.meta.url);
if (existsSync(new URL("../server/commands/cli.ts", import.meta.url))) {
  const { prepare } = await import("./checkout.js");
  const server = { "cli.js": "server/commands/cli.ts", "search-thread.js": "server/changes/search-thread.ts" };
  await prepare({ "check.js": "server/commands/check-cli.ts", ...(!isCheck && server) });
} else if (!existsSync(bundle)) {
  console.error("lastword: This copy was never built. Install it again without --ignore-scripts, or from a tarball.");
  process.exit(1);
}
const { main } = await import(bundle.href);
process.off("exit", couldNotAsk);
if (isCheck) await main();
