import { expect, test } from "vitest";
import { connect } from "@/db/core/connect";
import { deleteTraces } from "@/db/deletion/delete-traces";
import { deleteProject } from "@/db/deletion/project";
import { freePort } from "@/db/embedded/free-port";
import { settleTraces } from "@/db/ingest/settle";
import { ensureDemoProject } from "@/db/projects/demo-project";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { createTestIngest } from "@/testing/ingest";
import { call, otlpJson, span } from "@/testing/spans";
import { createLog } from "../runtime/log";
import { outcomeMetrics } from "./outcomes";

const log = createLog("error");
/** The tests play out minutes that are still to come, so no run finishes by the real clock. */
const START = +floorTo(Date.now() + 2 * HOUR_MS, HOUR_MS);
const at = (minutes) => START + minutes * MINUTE_MS;
const calls = (count, minutes, more = {}) => Array.from({ length: count }, () => call({ start: at(minutes), ...more }));

/** A copy of the app. A scrape gives a function that adds up a counter, or gives undefined for one that is absent. */
function startCopy(db) {
  const metrics = outcomeMetrics({ db, log }, HOUR_MS);
  return async (minutes) => {
    const all = await (await metrics(new Date(at(minutes)))).getMetricsAsJSON();
    const seriesOf = (name, wanted = {}) =>
      all
        .find((metric) => metric.name === `lastword_${name}_total`)
        .values.filter(({ labels }) => Object.entries(wanted).every(([key, value]) => labels[key] === value));
    const sum = (name, wanted) => seriesOf(name, wanted).reduce((total = 0, { value }) => total + value, undefined);
    return Object.assign(sum, { seriesOf });
  };
}

const ingest = await createTestIngest();
const { db } = ingest;

/** Alone in the database, with a copy that has been scraped once. */
async function startProject() {
  await db.writer`delete from projects`;
  const [scope, scrape] = [await ingest.newProject(), startCopy(db)];
  await scrape(0);
  return { ...scope, scrape };
}

test("a series shows at 0 first, and then counts each call and run once, with its weight", async () => {
  const { send, fold, scrape } = await startProject();
  const batch = [...calls(2, 0), ...calls(1, 0, { finish: "length", traceState: "ot=th:c" })];
  await send(batch);
  const first = await scrape(1);
  expect([first("calls"), first("call_outcomes", { outcome: "refusal" }), first("runs", { bad: "true" })]).toEqual([
    0, 0, 0,
  ]);
  await send(batch);
  await fold();
  for (const minutes of [2, 3, 14, 16, 40]) {
    const sum = await scrape(minutes);
    expect([
      sum("calls"),
      sum("call_outcomes"),
      sum("runs"),
      sum("runs", { bad: "true", ending: "truncated" }),
    ]).toEqual([6, 4, 6, 4]);
  }
  expect((await scrape(15 + DAY_MS / MINUTE_MS))("calls")).toBeUndefined();
});

test("copies add up to what was stored, with clocks that differ and across a restart", async () => {
  const { send, scrape } = await startProject();
  const copies = [scrape, startCopy(db)];
  const scrapeAll = async (minutes) =>
    (await Promise.all(copies.map((copy, index) => copy(minutes - index * 0.7)))).map((sum) => sum("calls") ?? 0);
  let beforeRestart = 0;
  for (let minutes = 0; minutes < 20; minutes++) {
    await send(calls(3, minutes));
    const [first] = await scrapeAll(minutes + 0.9);
    if (minutes === 8) [beforeRestart, copies[0]] = [first, startCopy(db)];
    if (minutes === 9) expect(first).toBe(0);
  }
  await scrapeAll(22);
  const [first, second] = await scrapeAll(23);
  expect(beforeRestart + first + second).toBe(60);
});

test("late spans count, while an import, the demo's past and what came before any scrape make no step", async () => {
  const { send, scrape, project } = await startProject();
  await send([...calls(2, 21), ...calls(50, 5)]);
  await scrape(30);
  expect((await scrape(30.5))("calls")).toBe(2);

  const demo = await ensureDemoProject(db);
  await db.writer`update projects set created_at = ${new Date(at(30))} where id = ${demo.id}`;
  await ingest.ingest.accept(
    demo,
    "traces",
    "json",
    Buffer.from(otlpJson([...calls(9, 29), ...calls(1, 30)])),
    new Date(at(31)),
  );
  await scrape(31);
  expect((await scrape(32))("calls", { project: "demo" })).toBe(1);

  await send(calls(7, 95));
  const later = startCopy(db);
  for (const minutes of [100, 101]) expect((await later(minutes))("calls", { project: project.slug })).toBe(7);
});

test("a run counts when it is finished, and not again when later spans move its end or its labels", async () => {
  const { send, scrape } = await startProject();
  const root = span({
    start: at(0),
    durationMs: 11 * MINUTE_MS,
    attributes: { "deployment.environment.name": "prod" },
  });
  await send([call({ parent: root, durationMs: 1000 })]);
  await scrape(1);
  const running = await scrape(2);
  expect([running("calls"), running("runs")]).toEqual([1, undefined]);
  await settleTraces(db, new Date(at(6)));
  await scrape(6);
  expect((await scrape(7))("runs")).toBe(1);
  await send([root]);
  for (const minutes of [11.1, 12, 13, 16, 21]) {
    const sum = await scrape(minutes);
    expect([sum("calls"), sum("runs")]).toEqual([1, 1]);
  }
});

test("an ending that changes while it settles counts only as what it became", async () => {
  const { send, scrape } = await startProject();
  const root = span({ start: at(0), durationMs: 5000, attributes: { "gen_ai.operation.name": "invoke_agent" } });
  await send([root, call({ parent: root, durationMs: 1000, finish: "length" })]);
  await scrape(0.2);
  await scrape(0.4);
  await send([call({ parent: root, start: at(0) + 2000, durationMs: 1000 })]);
  const sum = await scrape(1);
  expect([sum("calls"), sum("runs"), sum("runs", { ending: "answered" })]).toEqual([2, 1, 1]);
});

test("a deletion takes nothing back and hides nothing after it, and a deleted project goes", async () => {
  const { send, scrape, project } = await startProject();
  const doomed = calls(3, 0);
  await send(doomed);
  await scrape(1);
  await scrape(2);
  await deleteTraces(
    db,
    project.id,
    doomed.map(({ traceId }) => traceId),
  );
  expect((await scrape(3))("calls")).toBe(3);
  await send(calls(2, 3));
  expect((await scrape(4))("calls")).toBe(5);
  await deleteProject(db, project);
  expect((await scrape(5))("calls")).toBeUndefined();
});

test("labels are bounded, and the total stays whole", async () => {
  const { send, scrape } = await startProject();
  const named = (number) => ({ model: `model-${number % 20}`, resource: { "service.name": `service-${number % 61}` } });
  await send(Array.from({ length: 400 }, (_, number) => calls(1, 0, named(number))).flat());
  await scrape(1);
  const sum = await scrape(2);
  expect([sum("calls"), sum("runs"), sum.seriesOf("calls").length]).toEqual([400, 400, 151]);
  expect(sum.seriesOf("calls", { model: "(other)" })).toHaveLength(51);
});

test("a scrape is answered without the database", async () => {
  const away = connect(`postgres://lastword@127.0.0.1:${await freePort()}/none`);
  expect((await startCopy(away)(0).finally(away.close))("calls")).toBeUndefined();
});
