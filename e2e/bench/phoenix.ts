// Arize Phoenix and Lastword in turn, given the same bytes and asked for the same lists. See docs/internals/performance.md.
import path from "node:path";
import { parseArgs } from "node:util";
import { DAY_MS } from "@/lib/base/time";
import { installedVersions, programEnvironment } from "../python/environment";
import { LASTWORD_LISTS, type Lister, PHOENIX_LISTS } from "./phoenix/lists";
import { questionsAbout } from "./phoenix/questions";
import { withPhoenix } from "./phoenix/server";
import { store } from "./phoenix/store";
import { type Answer, answer } from "./phoenix/time-lists";
import { percentile } from "./scale/reads";
import { compared, figure, heading, machine } from "./scale/report";
import { type BenchTarget, withTarget } from "./scale/target";
import { batchesOf, SPANS_PER_BATCH } from "./scale/traffic";
import { databaseBytes, settle } from "./scale/writes";

const WARM_UP_BATCHES = 4;

const { values } = parseArgs({ options: { spans: { type: "string", default: "100000" }, venv: { type: "string" } } });
const environment = await programEnvironment("phoenix", values.venv && path.resolve(values.venv));
const batches = [...batchesOf({ spans: Number(values.spans), overMs: 5 * DAY_MS })];
const [warmUp, measured] = [batches.slice(0, WARM_UP_BATCHES), batches.slice(WARM_UP_BATCHES)];
if (measured.length === 0) throw new Error(`--spans must be over ${WARM_UP_BATCHES * SPANS_PER_BATCH}.`);
const spans = measured.length * SPANS_PER_BATCH;
const week = { from: new Date(Date.now() - 7 * DAY_MS), to: new Date() };
const questions = questionsAbout(
  Buffer.from(measured[0])
    .toString("latin1")
    .match(/user-\d{6}/)?.[0] as string,
);

/** `finish` does the work that is left over once spans are stored. It counts as processor time. */
async function measure(target: BenchTarget, lists: Record<string, Lister>, finish: () => Promise<unknown>) {
  await store(target, warmUp);
  await finish();
  const [bytesBefore, before] = [await databaseBytes(target), target.processorSeconds()];
  const stored = await store(target, measured);
  const megabytes = target.residentMegabytes();
  await finish();
  const after = target.processorSeconds();
  const answers: Answer[] = [];
  for (const question of questions) answers.push(await answer(target.url, lists, question, week));
  return {
    ...stored,
    megabytes,
    appMicros: ((after.app - before.app) * 1e6) / spans,
    postgresMicros: ((after.postgres - before.postgres) * 1e6) / spans,
    bytes: ((await databaseBytes(target)) - bytesBefore) / spans,
    answers,
    timings: answers.flatMap(({ timings }) => timings),
  };
}

console.log(`${machine()}, ${(await installedVersions(environment)).match(/^arize-phoenix==.*/m)}`);
const ours = await withTarget((target) => measure(target, LASTWORD_LISTS, () => settle(target)));
const theirs = await withPhoenix(environment, (target) =>
  measure(target, PHOENIX_LISTS, () => target.db.writer`vacuum (analyze)`),
);
const both = (name: string, pick: (side: typeof ours) => number): void => compared(name, pick(ours), pick(theirs));

heading(`Ingest of ${spans.toLocaleString("en-US")} spans: Lastword, Phoenix, and Phoenix against Lastword`);
both("Seconds until all are acknowledged", (side) => side.acknowledgedSeconds);
both("Seconds until all are stored", (side) => side.storedSeconds);
both("Spans stored a second", (side) => spans / side.storedSeconds);
both("The app's processor time, µs a span", (side) => side.appMicros);
both("Postgres's processor time, µs a span", (side) => side.postgresMicros);
both("The database's growth, bytes a span", (side) => side.bytes);
both("The app's memory afterwards, MB", (side) => side.megabytes);

heading(`The first 50 rows of a list, among ${(batches.length * SPANS_PER_BATCH).toLocaleString("en-US")} spans`);
for (const [index, { kind }] of questions.entries()) {
  const [{ traceIds: expected }, { traceIds: found, way }] = [ours.answers[index], theirs.answers[index]];
  both(`${kind} (${expected.size} traces; ${way}), p50 ms`, (side) => percentile(side.answers[index].timings, 0.5));
  if (found.size === expected.size && [...found].every((id) => expected.has(id))) continue;
  figure("  NOT THE SAME TRACES. Phoenix finds", found.size);
  process.exitCode = 1;
}
both("All lists, p50 ms", (side) => percentile(side.timings, 0.5));
both("All lists, p95 ms", (side) => percentile(side.timings, 0.95));
