// A real OpenTelemetry Collector in front of the real command. Fails if a span is lost. See docs/internals/performance.md.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { findOrBuildCollector } from "./collector/collector";
import { collectorKilled, overloadAndRestart } from "./collector/faults";
import { filteredBesideSampled } from "./collector/pipelines";

const CASES: Record<string, (program: string, folder: string) => Promise<void>> = {
  http: (program, folder) => overloadAndRestart(program, folder, "HTTP"),
  grpc: (program, folder) => overloadAndRestart(program, folder, "gRPC"),
  queue: collectorKilled,
  filter: filteredBesideSampled,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES);
if (chosen.some((name) => !Object.hasOwn(CASES, name))) {
  console.error(`The cases are: ${Object.keys(CASES).join(", ")}.`);
  process.exit(2);
}
const program = findOrBuildCollector();
for (const name of chosen) {
  const folder = await mkdtemp(path.join(tmpdir(), "lastword-collector-"));
  await CASES[name](program, folder).finally(() => rm(folder, { recursive: true }));
}
