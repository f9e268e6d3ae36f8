// Records the Python frameworks at their newest versions, and prints what changed since they were last kept.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { Argument, Command } from "commander";
import { PYTHON_FRAMEWORKS, type PythonSetup } from "@/lib/setup/python-frameworks";
import { describeReading, readRun } from "@/testing/frameworks/reading";
import { KEPT_RECORDINGS, recordingText } from "@/testing/frameworks/recordings";
import { ROOT } from "../../support/command";
import type { Env } from "../../support/shell";
import { frameworkEnvironment, installedVersions, pinsOf } from "../environment";
import { changesBetween, versionsIn } from "./changes";
import { record } from "./record";
import { type TracedFramework, waysToTrace } from "./senders";

const READINGS = path.join(import.meta.dirname, "readings.json");
const ALL_RECORDINGS = path.join(ROOT, "test-results/recordings");

const keys = PYTHON_FRAMEWORKS.map(({ key }) => key);
const command = new Command("npm run record:frameworks --")
  .addArgument(new Argument("[frameworks...]", "all, if none is named").choices(keys))
  .option("--keep", "renew the pins, the readings and the fixtures")
  .parse();
const { keep } = command.opts<{ keep?: true }>();
const readings: Record<string, Record<string, string>> = JSON.parse(await readFile(READINGS, "utf8"));

function report(title: string, changes: string[]): void {
  console.log([`${title}: ${changes.length || "none"} changed`, ...changes].join("\n  "));
}

async function compareVersions(setup: PythonSetup, environment: Env): Promise<void> {
  const installed = await installedVersions(environment);
  const pinned = existsSync(pinsOf(setup)) ? await readFile(pinsOf(setup), "utf8") : "";
  report(`${setup.key}, packages`, changesBetween(versionsIn(pinned), versionsIn(installed)));
  if (keep) await writeFile(pinsOf(setup), installed);
}

async function compareRuns(traced: TracedFramework, environment: Env): Promise<void> {
  const recordings = await record(traced, environment);
  const read = Object.fromEntries(recordings.map((one) => [one.id, describeReading(readRun(one))]));
  report(`${traced.key}, ${recordings.length} runs`, changesBetween(readings[traced.key] ?? {}, read));
  readings[traced.key] = read;
  if (keep) await writeFile(READINGS, `${JSON.stringify(readings, null, 2)}\n`);

  await mkdir(path.join(ALL_RECORDINGS, traced.key), { recursive: true });
  for (const recording of recordings) {
    const [file, text] = [path.join(traced.key, `${recording.id}.json`), recordingText(recording)];
    await writeFile(path.join(ALL_RECORDINGS, file), text);
    if (keep && existsSync(path.join(KEPT_RECORDINGS, file))) await writeFile(path.join(KEPT_RECORDINGS, file), text);
  }
}

for (const setup of PYTHON_FRAMEWORKS) {
  if (command.args.length > 0 && !command.args.includes(setup.key)) continue;
  // A release that breaks one driver says nothing about the others.
  try {
    const environment = await frameworkEnvironment(setup);
    await compareVersions(setup, environment);
    for (const traced of waysToTrace(setup)) await compareRuns(traced, environment);
  } catch (error) {
    console.error(`${setup.key} could not be recorded: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
console.log(`Every recording is in ${path.relative(ROOT, ALL_RECORDINGS)}.`);
