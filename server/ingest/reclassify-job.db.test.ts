import { expect, test, vi } from "vitest";
import { connect } from "@/db/core/connect";
import { recount } from "@/db/counts/recount";
import { syncIssues } from "@/db/counts/sync-issues";
import { tallyEntries } from "@/db/counts/tally";
import { applyRetention } from "@/db/deletion/retention";
import { listOutdatedProjects, outdateEveryTrace, reclassifyBatch } from "@/db/ingest/reclassify";
import { findIssue } from "@/db/issues/store";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { isNew } from "@/lib/issues/group";
import { parseFilter } from "@/lib/model/filter";
import { spendOf } from "@/lib/prices/cost";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, otlpJson, span } from "@/testing/spans";
import { actOnIssue } from "../issues/triage";
import { watchIssues } from "../issues/watch";
import { createLog } from "../runtime/log";
import { createIngest } from "./ingest";
import { reclassifyJob } from "./reclassify-job";

const ingest = await createTestIngest(0);
const { db, newProject } = ingest;

const gemini = (input, start) =>
  call({
    model: "gemini-2.5-pro",
    start,
    attributes: { "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": 0 },
  });

const spend = async (scope, query = "range=90d", bucketMs = undefined) =>
  spendOf(await tallyEntries(scope, parseFilter(query), { by: [], history: true, bucketMs }));

/** Leaves a project as an upgrade from before calls had prices does. */
async function forgetPrices({ project: { id }, fold }) {
  await fold();
  await db.writer`update entries set cost_nanos = null where project_id = ${id}`;
  await db.writer`update entry_counts set cost_nanos = 0, priced_tokens = 0 where project_id = ${id}`;
  await db.writer`update count_versions set version = default where project_id = ${id}`;
  await db.writer`update traces set rules_version = 1 where project_id = ${id}`;
  await db.writer`delete from reclassify_progress where project_id = ${id}`;
  await db.writer`insert into unpriced_days select distinct project_id, bucket from entry_counts where project_id = ${id} and grain_minutes = 1440`;
}

/** A finish word that means something else stands in for a better rule. */
async function reword({ db, project: { id } }, from, to) {
  await db.writer`update spans set facts = replace(facts, ${from}::text, ${to}::text) where project_id = ${id}`;
  await db.writer`update traces set rules_version = 1 where project_id = ${id}`;
  await db.writer`delete from reclassify_progress where project_id = ${id}`;
}

async function runTwoCopies({ project }) {
  const jobs = [reclassifyJob(db), reclassifyJob(db)];
  while ((await listOutdatedProjects(db)).includes(project.id))
    await Promise.all(jobs.map((job) => job.run(new Date())));
}

test("a total is the sum of its calls' prices, from the entries, the queue and the counts", async () => {
  const scope = await newProject();
  const start = +scope.now - 2 * HOUR_MS;
  await scope.send([gemini(400_000, start)]);
  expect((await spend(scope)).usd).toBe(1);
  await scope.send([...Array.from({ length: 10 }, () => gemini(1000, start)), call({ model: "house", start })]);
  const expected = { usd: 1.0125, tokens: 410_980, unpricedTokens: 980 };
  expect(await spend(scope)).toEqual(expected);
  await scope.fold();
  expect(await spend(scope)).toEqual(expected);
  expect(await spend(scope, "range=3h&at=end", MINUTE_MS)).toEqual(expected);
  expect(await spend(scope, `from=${new Date(start).toISOString()}&to=${new Date(start + 1).toISOString()}`)).toEqual(
    expected,
  );
  await recount(db, scope.project, scope.now);
  expect(await spend(scope)).toEqual(expected);
});

test("after an upgrade stored calls get their own price, newest first, and counts that outlived theirs an estimate", async () => {
  const scope = await newProject();
  const ago = (days) => +scope.now - days * DAY_MS;
  await scope.send([gemini(1000, ago(20)), gemini(3000, ago(20)), call({ model: "house", start: ago(20) })]);
  await scope.send([gemini(400_000, ago(3)), ...Array.from({ length: 500 }, () => gemini(1000, ago(1)))]);
  await scope.fold();
  await applyRetention(db, [{ ...scope.project, retentionDays: 10 }], scope.now);
  await forgetPrices(scope);
  expect((await spend(scope)).usd).toBeNull();

  expect(await reclassifyBatch(db, scope.project.id)).toEqual({ traces: 500, finished: false });
  expect(await spend(scope)).toMatchObject({ usd: 0.625, unpricedTokens: 404_980 });
  await runTwoCopies(scope);
  const expected = { usd: 1.63, tokens: 904_980, unpricedTokens: 980 };
  expect(await spend(scope)).toEqual(expected);
  await scope.fold();
  expect(await spend(scope, "range=90d", HOUR_MS)).toEqual(expected);

  await outdateEveryTrace(db, scope.project.id);
  await runTwoCopies(scope);
  expect(await spend(scope)).toEqual(expected);
});

test("traces of the current rules are passed over, and an empty project leaves no row", async () => {
  const { project, send } = await newProject();
  expect(await reclassifyBatch(db, project.id)).toEqual({ traces: 0, finished: true });
  expect(await db.writer`select from reclassify_progress where project_id = ${project.id}`).toHaveLength(0);
  await send([call()]);
  expect(await reclassifyBatch(db, project.id)).toEqual({ traces: 0, finished: true });
  expect(await listOutdatedProjects(db)).not.toContain(project.id);
});

test("a run stops at its time limit, and after a restart the job goes on there and calls no old issue new", async () => {
  const scope = await (await createTestIngest()).newProject();
  const { db, project, now } = scope;
  await db.writer`delete from projects where id <> ${project.id}`;
  await scope.send(Array.from({ length: 1100 }, () => call({ start: +now - 3 * DAY_MS, finish: "sunset" })));
  await reword(scope, "sunset", "length");
  async function startAndRunOnce() {
    const started = connect(db.url);
    // A clock by which one batch uses up a run's time.
    let ms = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => (ms += 60));
    await reclassifyJob(started).run(now);
    clock.mockRestore();
    await started.close();
    return (await tallyEntries(scope, parseFilter("range=7d&outcome=truncated"), { by: [] }))[0].count;
  }
  expect([await startAndRunOnce(), await startAndRunOnce(), await startAndRunOnce()]).toEqual([500, 1000, 1100]);

  await syncIssues(db);
  await watchIssues(db, [project], now);
  const [{ id }] = await db.writer`select id from issues`;
  expect(isNew(await findIssue(scope, id), now)).toBe(false);
});

test("a batch of long traces ends early", async () => {
  const scope = await newProject();
  for (const parent of Array.from({ length: 6 }, () => span()))
    await scope.send(Array.from({ length: 1000 }, () => span({ parent })));
  await outdateEveryTrace(db, scope.project.id);
  expect(await reclassifyBatch(db, scope.project.id)).toEqual({ traces: 5, finished: false });
});

test("old series keep their values past a day's allowance, and do not look newly used", async () => {
  const scope = await newProject();
  const { id } = scope.project;
  const start = +scope.now - 60 * DAY_MS;
  const named = (prefix) =>
    Array.from({ length: 600 }, (_, n) => call({ start, model: `${prefix}-${n}`, name: "chat" }));
  const [nextDay, upgraded] = [connect(db.url), connect(db.url)];
  await scope.send(named("a"));
  await db.writer`update series set first_used = first_used - 1 where project_id = ${id}`;
  await createIngest({ db: nextDay, log: createLog("error") }).accept(
    scope.project,
    "traces",
    "json",
    Buffer.from(otlpJson(named("b"))),
  );
  await db.writer`update series set last_used = current_date - 59 where project_id = ${id}`;
  await forgetPrices(scope);
  const series = () => db.writer`select id, model, last_used from series where project_id = ${id} order by id`;
  const before = [...(await series())];
  expect(new Set(before.map(({ model }) => model)).size).toBe(1200);
  while (!(await reclassifyBatch(upgraded, id)).finished);
  expect([...(await series())]).toEqual(before);
  await Promise.all([nextDay.close(), upgraded.close()]);
});

test("reclassified spans reopen no issue, and later ones still do", async () => {
  const scope = await newProject();
  const at = (minute) => ({ ...scope, now: new Date(+scope.now + (minute - 100) * MINUTE_MS) });
  async function traffic(minute, count, finish) {
    await scope.send(Array.from({ length: count }, () => call({ start: +at(minute).now, finish })));
    await syncIssues(db);
  }
  await traffic(-200, 200, "stop");
  await traffic(-10, 20, "length");
  const [{ id }] = await db.writer`select id from issues where project_id = ${scope.project.id}`;
  await actOnIssue(at(0), await findIssue(scope, id), { state: "resolved", fix: { kind: "now" } }, "Ann");
  async function state(minute) {
    await syncIssues(db);
    await watchIssues(db, [scope.project], at(minute).now);
    return (await findIssue(scope, id)).triage.state;
  }
  await traffic(10, 40, "sunset");
  await reword(scope, "sunset", "length");
  await runTwoCopies(scope);
  expect(await state(11)).toBe("resolved");
  await traffic(20, 40, "length");
  expect(await state(21)).toBe("open");
});

test.each([
  ["truncated_rate", 0.2, (scope) => reword(scope, "sunset", "length")],
  ["cost", 0.05, forgetPrices],
])("reclassified calls fire no %s rule, and later ones still do", async (metric, threshold, outdate) => {
  const { scope, addRule, send, tick, types } = await startAlertingTest(ingest);
  await send(40, { finish: "sunset" });
  await outdate(scope);
  await addRule({ metric, threshold });
  await tick();
  await runTwoCopies(scope);
  await tick();
  await send(1);
  await tick();
  expect(types()).toEqual([]);
  await send(20, { finish: "length" });
  await tick();
  expect(types()).toEqual(["firing"]);
});
