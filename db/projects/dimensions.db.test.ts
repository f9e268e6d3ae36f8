import path from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/time";
import { CALL_COLUMNS, TRACE_COLUMNS, withOwnColumns } from "@/lib/export/columns";
import { filterWith, NO_VALUE, parseFilter } from "@/lib/model/filter";
import { ownName, withValues } from "@/lib/model/own-dimensions";
import { totalOf } from "@/lib/model/rates";
import { OWN_ALLOWANCES } from "@/lib/model/value-limit";
import { focusOf } from "@/lib/overview/focus";
import { download } from "@/server/export/write-rows";
import { createEmptyDatabase } from "@/testing/database";
import { catchUp, countBy, reloadProject, setAttributes } from "@/testing/dimensions";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { restoreBackup } from "../backup/restore-backup";
import { writeBackup } from "../backup/write-backup";
import { pastRetention } from "../counts/expired";
import { tallyEntries } from "../counts/tally";
import { countTraces } from "../counts/trace-counts";
import { listOverflows } from "../coverage/overflow";
import { deleteTraces } from "../deletion/delete-traces";
import { requestErasure, runErasures } from "../deletion/erasure";
import { applyRetention } from "../deletion/retention";
import { deleteUserTraces } from "../deletion/user";
import { reclassifyBatch } from "../ingest/reclassify";
import { readRevisions } from "../ingest/revisions";
import { TraceWriter } from "../ingest/trace-writer";
import { ownBreakdown } from "../overview/own-breakdown";
import { callPages, tracePages } from "../traces/export-pages";
import { listTraces } from "../traces/trace-list";
import { changeAttributes } from "./dimensions";
import { updateProject } from "./projects";

const { db, newProject } = await createTestIngest();
const NEWEST = { key: "time", descending: true };
const calls = (length, attributes, options = {}) =>
  Array.from({ length }, (_, n) => call({ attributes: attributes(n), ...options }));

/** Calls by value. Each value's count must be what its filter gives, and the length of its list. */
async function countsBy(scope, key, query = "range=7d") {
  const [name, all] = [ownName(key), parseFilter(query)];
  const counts = {};
  for (const tally of await tallyEntries(scope, all, { by: [name] })) counts[tally[name] ?? NO_VALUE] = tally.count;
  const facet = (await countTraces(scope, all)).ownFacets.find((one) => one.name === name);
  const largest = Object.entries(counts).sort(([, a], [, b]) => b - a);
  for (const [value, count] of largest.slice(0, 5)) {
    const filter = withValues(all, { [name]: [value] });
    expect(totalOf(await tallyEntries(scope, filter, { by: [] })), value).toBe(count);
    expect((await countTraces(scope, filter)).total, value).toBe(count);
    expect((await listTraces(scope, filter, { sort: NEWEST, limit: 2000 })).traces, value).toHaveLength(count);
    if (!facet.doubt && value !== NO_VALUE) expect(facet.values).toContainEqual({ value, traces: count });
  }
  return counts;
}

const storedValues = async ({ project }) =>
  JSON.stringify(await db.writer`select own from series where project_id = ${project.id}`);

test("a call takes its own value, else its nearest ancestor's though that comes later, else its resource's", async () => {
  const scope = await newProject();
  await countBy(scope, "flag");
  const resource = { "service.name": "shop", flag: 2.5 };
  const [late, other] = [
    span({ resource, attributes: { flag: true } }),
    span({ resource, attributes: { flag: true } }),
  ];
  await scope.send([call({ parent: late }), other, call({ parent: other, attributes: { flag: false } })]);
  await scope.send([call({ resource }), call()]);
  await scope.send([late]);
  expect(await countsBy(scope, "flag")).toEqual({ true: 1, false: 1, 2.5: 1, [NO_VALUE]: 1 });
  expect(await tallyEntries(scope, parseFilter("attr.flag=true"), { by: ["attr.flag"], unit: "run" })).toMatchObject([
    { "attr.flag": "true", count: 1 },
  ]);
});

test("stored traces are counted rightly before, while and after they catch up", async () => {
  const scope = await newProject();
  const start = Date.now() - 2 * DAY_MS;
  await scope.send(calls(3, () => ({ flag: "on" }), { start: start - DAY_MS }));
  await setAttributes(scope, { keptAttributes: ["flag"] });
  await scope.send(calls(700, (n) => ({ flag: n % 7 ? "off" : "on" }), { start }));
  await scope.fold();
  await expect(tallyEntries(scope, filterWith(), { by: ["attr.flag"] })).rejects.toThrow("is not a dimension");
  expect((await countTraces(scope, parseFilter("range=7d&attr.flag=on"))).total).toBe(100);

  const expected = { on: 100, off: 600, [NO_VALUE]: 3 };
  await setAttributes(scope, { dimensions: ["flag"] });
  expect(await countsBy(scope, "flag")).toEqual(expected);
  expect(await reclassifyBatch(db, scope.project.id)).toEqual({ traces: 500, finished: false });
  await reloadProject(scope);
  expect((await countTraces(scope, filterWith())).ownFacets).toMatchObject([{ doubt: "catching_up" }]);
  expect(await countsBy(scope, "flag")).toEqual(expected);
  // Only the traces that kept it are derived again.
  expect(await reclassifyBatch(db, scope.project.id)).toEqual({ traces: 200, finished: true });
  await reloadProject(scope);
  expect(scope.project.dimensions).toMatchObject([{ key: "flag", sinceMs: start, countedFromMs: 0 }]);
  expect(await countsBy(scope, "flag")).toEqual(expected);
  expect(await readRevisions(scope)).toEqual({ endings: 0, prices: 0 });
  // A facet is counted under every filter but its own.
  expect((await countTraces(scope, parseFilter("range=7d&attr.flag=on"))).ownFacets).toEqual([
    {
      name: "attr.flag",
      doubt: null,
      values: [
        { value: "off", traces: 600 },
        { value: "on", traces: 100 },
      ],
    },
  ]);
});

test("a batch that began before the dimensions changed is done again", async () => {
  const scope = await newProject();
  await setAttributes(scope, { keptAttributes: ["flag"] });
  await scope.send([call({ attributes: { flag: "on" } })]);
  const [{ id }] = await db.writer`
    select replace(trace_id::text, '-', '') as id from traces where project_id = ${scope.project.id}`;
  let attempts = 0;
  await TraceWriter.run(db, scope.project.id, async (writer) => {
    await writer.refresh(await writer.open([id]));
    if (attempts++ === 0) await setAttributes(scope, { dimensions: ["flag"] });
  });
  expect(attempts).toBe(2);
  expect(await tallyEntries(scope, filterWith(), { by: ["attr.flag"], asFiled: true })).toMatchObject([
    { "attr.flag": "on", count: 1 },
  ]);
});

test("dimensions are replaced, reordered, added again and dropped with their attribute", async () => {
  const scope = await newProject();
  const [plan, odd] = ["plan", `my "flag's".name, $1 ?`];
  const send = () => scope.send(calls(2, (n) => ({ plan: `p${n}`, [odd]: "=1+1", unkept: "secret" })));
  await setAttributes(scope, { keptAttributes: [plan, odd, "constructor"], dimensions: [plan] });
  await send();
  await setAttributes(scope, { dimensions: [odd, "constructor"] });
  await send();
  await catchUp(scope);
  expect(await countsBy(scope, odd)).toEqual({ "=1+1": 4 });
  expect(await countsBy(scope, "constructor")).toEqual({ [NO_VALUE]: 4 });
  expect((await countTraces(scope, parseFilter("attr.plan=p0"))).total).toBe(2);

  await setAttributes(scope, { dimensions: [odd, plan] });
  await catchUp(scope);
  const before = await storedValues(scope);
  await setAttributes(scope, { dimensions: [plan, odd] });
  await send();
  expect(scope.project.dimensions).toMatchObject([plan, odd].map((key) => ({ key, countedFromMs: 0 })));
  expect((await storedValues(scope)).length).toBe(before.length);
  expect(await countsBy(scope, plan)).toEqual({ p0: 3, p1: 3 });

  for (const [pages, columns] of [
    [callPages(scope, filterWith(), true), CALL_COLUMNS],
    [tracePages(scope, filterWith(), NEWEST), TRACE_COLUMNS],
  ]) {
    const lines = (await (await download(pages, withOwnColumns(columns, scope.project), "csv", "x")).text()).split(
      "\r\n",
    );
    expect(lines[0]).toMatch(/,attr\.plan,"attr\.my ""flag's""\.name, \$1 \?"$/);
    expect(lines[1]).toMatch(/,"p[01]","'=1\+1"$/);
  }

  expect(await changeAttributes(db, scope.project.id, { dimensions: ["unkept"] }, new Date())).toEqual({
    notKept: "unkept",
  });
  await setAttributes(scope, { keptAttributes: [odd] });
  expect(scope.project.dimensions.map(({ key }) => key)).toEqual([odd]);
  expect(await storedValues(scope)).not.toContain("secret");
});

test("one with too many values says so, stays exact, and leaves the others whole", async () => {
  const scope = await newProject();
  const allowed = OWN_ALLOWANCES.runs.service;
  await countBy(scope, "flag", "request");
  await scope.send(calls(allowed + 200, (n) => ({ request: `r${n}`, flag: n % 2 === 0 })));
  // A value that has a name, in a combination that finds no room.
  await scope.send(calls(9, () => ({ request: "r0", flag: "new" }), { finish: "length" }));
  expect(await listOverflows(scope)).toMatchObject([{ field: "attr.request", service: "checkout", otherTraces: 0 }]);
  expect((await countTraces(scope, filterWith())).ownFacets.map(({ doubt }) => doubt)).toEqual([null, "overflowed"]);
  expect(await countsBy(scope, "flag")).toEqual({ true: 350, false: 350, new: 9 });
  const byRequest = await countsBy(scope, "request");
  expect(byRequest.r0).toBe(10);
  expect(Object.keys(byRequest).length).toBeLessThan(allowed + 10);
  expect(Object.values(byRequest).reduce((sum, count) => sum + count)).toBe(allowed + 209);
  expect((await countTraces(scope, parseFilter(`attr.request=r${allowed + 199}`))).total).toBe(1);
  const { rows, overflowed } = await ownBreakdown(scope, filterWith(), "attr.request", focusOf({}));
  expect([overflowed, rows[0]]).toMatchObject([true, { values: { "attr.request": ["r0"] }, bad: 9, total: 10 }]);
});

test("counts that outlived their traces are left out where they lack it, and lose values that must go", async () => {
  const scope = await newProject();
  const ago = (days) => ({ start: Date.now() - days * DAY_MS });
  const expire = async (retentionDays) => {
    await scope.fold();
    await updateProject(db, scope.project.id, { retentionDays });
    await reloadProject(scope);
    await applyRetention(db, [scope.project], new Date());
    await reloadProject(scope);
  };
  await setAttributes(scope, { keptAttributes: ["user.id", "plan"] });
  await scope.send(calls(5, () => ({ "user.id": "ada", plan: "gold" }), ago(20)));
  await scope.send(calls(3, () => ({ "user.id": "ada", plan: "gold" }), ago(10)));
  const recent = calls(2, () => ({ "user.id": "bob", plan: "free" }));
  await scope.send(recent);
  await expire(15);
  await countBy(scope, "user.id", "plan");
  await expire(5);
  const history = await tallyEntries(scope, parseFilter("range=30d"), { by: ["attr.plan"], history: true });
  expect(history.map((tally) => [tally["attr.plan"], tally.count])).toEqual([
    ["gold", 3],
    ["free", 2],
  ]);
  const { calls: counted } = await pastRetention(scope, parseFilter("range=30d&attr.plan=gold"), true);
  expect(+counted.from).toBe(scope.project.dimensions[1].countedFromMs);

  await deleteTraces(db, scope.project.id, [recent[0].traceId]);
  expect(await countsBy(scope, "plan")).toEqual({ free: 1 });
  await deleteUserTraces(scope, "ada");
  expect(await storedValues(scope)).not.toContain("ada");
  await setAttributes(scope, { keptAttributes: ["user.id"] });
  await requestErasure(db, scope.project.id, new Date());
  await runErasures(db, new Date(Date.now() + 60_000), 60_000);
  expect(await storedValues(scope)).not.toMatch(/gold|free/);
  expect(await countsBy(scope, "user.id")).toEqual({ bob: 1 });
});

test("a backup taken while it catches up goes on from there", async () => {
  const source = await createTestIngest();
  const scope = await source.newProject();
  await countBy(scope, "plan");
  await setAttributes(scope, { keptAttributes: ["plan", "flag"] });
  await scope.send(calls(4, (n) => ({ flag: n > 0, plan: "gold" })));
  await setAttributes(scope, { dimensions: ["plan", "flag"] });
  const chunks = [];
  const save = async (bytes) => {
    for await (const chunk of bytes) chunks.push(Buffer.from(chunk));
  };
  await writeBackup(source.db, { about: { app_version: "0.1.0", secret_key_fingerprint: null }, save });
  const restored = { ...scope, db: await createEmptyDatabase() };
  await restoreBackup(restored.db, Readable.from(chunks), {
    migrationsFolder: path.join(import.meta.dirname, "..", "migrations"),
  });
  await catchUp(restored);
  expect(await countsBy(restored, "plan")).toEqual({ gold: 4 });
  expect(await countsBy(restored, "flag")).toEqual({ true: 3, false: 1 });
});
