import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { createIngest } from "@/server/ingest/ingest";
import { acceptJson, createTestIngest } from "@/testing/ingest";
import { call, otlpJson, span } from "@/testing/spans";
import { ARRIVAL_TIMES } from "@/testing/table-contents";
import { connect } from "../core/connect";
import { callMetrics } from "../counts/call-counts";
import { countTraces } from "../counts/trace-counts";
import { deleteTraces } from "../deletion/delete-traces";
import { getTrace } from "../traces/trace-detail";
import { listTraces } from "../traces/trace-list";
import { PACES, SHORT_TRACE_SPANS } from "./pace";
import { settleTraces } from "./settle";
import { TraceWriter } from "./trace-writer";

const { db, ingest, newProject } = await createTestIngest();
const otherDb = connect(db.url);
const otherCopy = createIngest({ db: otherDb, log: ingest.log });
afterAll(() => otherDb.close());

const list = async (scope, query = "") => (await listTraces(scope, parseFilter(query), { limit: 500 })).traces;
const callsIn = async (scope) => (await callMetrics(scope, parseFilter(""))).calls;
const callsUnder = (parent, length, finish = "stop") => Array.from({ length }, () => call({ parent, finish }));
const sendTo = (copy, { project }, spans) => copy.accept(project, "traces", "json", Buffer.from(otlpJson(spans)));

function sendFinish(copy, { project }, { traceId, spanId }) {
  const body = { kvlistValue: { values: [{ key: "finish_reason", value: { stringValue: "length" } }] } };
  const logRecords = [{ traceId, spanId, eventName: "gen_ai.choice", body }];
  return acceptJson(copy, project, "logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
}

const TABLES = ["spans", "span_logs", "entries", "traces", "entry_counts", "trace_counts"];

/** Empties the project. */
async function takeRows(scope) {
  await settleTraces(db);
  await scope.fold();
  const rows = {};
  for (const table of TABLES) {
    const theirs = db.writer`from ${db.writer(table)} t where project_id = ${scope.project.id}`;
    rows[table] = (
      await db.writer`select (to_jsonb(t) - ${ARRIVAL_TIMES}::text[])::text as row ${theirs} order by 1`
    ).map(({ row }) => row);
    await db.writer`delete ${theirs}`;
  }
  return rows;
}

test("a short trace is listed with each span at once", async () => {
  const scope = await newProject();
  const root = span();
  await scope.send(callsUnder(root, SHORT_TRACE_SPANS));
  await scope.send(callsUnder(root, 1, "length"));
  expect(await list(scope, "outcome=truncated")).toMatchObject([{ callCount: SHORT_TRACE_SPANS + 1 }]);
});

test.each([
  [600, 5000],
  [1200, 30_000],
])("a trace of %i spans shows a new one on its page at once, and in counts within %i ms", async (length, withinMs) => {
  const scope = await newProject();
  const root = span();
  await scope.send(callsUnder(root, length));
  await settleTraces(db);
  await scope.send(callsUnder(root, 1, "length"));
  expect((await getTrace(scope, root.traceId)).spans).toHaveLength(length + 1);
  const settleAt = async (sinceGrowthMs) => {
    const [{ grown }] = await db.writer`select derive_at as grown from traces where project_id = ${scope.project.id}`;
    for (const pace of PACES) await settleTraces(db, new Date(+grown + sinceGrowthMs), pace);
  };
  // Dated ahead, so that a slow machine cannot make it due.
  await db.writer`update traces set derive_at = ${new Date(Date.now() + 60_000)} where project_id = ${scope.project.id}`;
  await settleAt(withinMs / 2);
  expect(await callsIn(scope)).toBe(length);
  await settleAt(withinMs * 0.9);
  expect(await callsIn(scope)).toBe(length + 1);
  expect(await list(scope, "outcome=truncated")).toMatchObject([{ spanCount: length + 1 }]);
});

test("a long trace is whole as soon as its root comes", async () => {
  const scope = await newProject();
  const root = span({ name: "long run", attributes: { "user.id": "u1" } });
  for (const spans of [callsUnder(root, 300), callsUnder(root, 2, "length"), [root]]) await scope.send(spans);
  expect(await list(scope, "user=u1")).toMatchObject([
    { name: "long run", spanCount: 303, outcomeCounts: { truncated: 2 } },
  ]);
});

test.each([1, 300])("a run of %i calls that outlasts its root is in no count until its task ends", async (length) => {
  const scope = await newProject();
  const root = span({ name: "POST /jobs", durationMs: 20 });
  const task = span({ parent: root, durationMs: 50_000 });
  const callAt = (second, finish) => call({ parent: task, start: root.start + second * 1000, durationMs: 500, finish });
  const runsAfter = async (spans) => {
    await scope.send(spans);
    await settleTraces(db);
    const listed = (await list(scope, "ending=any")).map(({ ending }) => ending);
    expect((await countTraces(scope, parseFilter("ending=any"))).total).toBe(listed.length);
    return listed;
  };
  expect(await runsAfter([root, ...Array.from({ length }, () => callAt(0, "stop"))])).toEqual(["answered"]);
  expect(await runsAfter([callAt(10, "length")])).toEqual([]);
  expect(await list(scope)).toMatchObject([{ running: true }]);
  expect(await runsAfter([task])).toEqual(["truncated"]);
});

test("a new span leaves the entries before it as they are", async () => {
  const scope = await newProject();
  const root = span();
  const start = Date.now() - 10_000;
  const calls = Array.from({ length: 102 }, (_, n) => call({ parent: root, start: start + n }));
  await scope.send(calls.slice(0, 100));
  await scope.send([calls[100]]);
  await settleTraces(db);
  await scope.send([calls[101]]);
  await settleTraces(otherDb);
  const writes = await db.writer`
    select count(*)::int from entries where trace_id = ${root.traceId} group by xmin::text order by 1`;
  expect(writes.map(({ count }) => count)).toEqual([1, 1, 100]);
});

test("a deleted trace does not come back from memory with its next span", async () => {
  const scope = await newProject();
  const root = span();
  await scope.send(callsUnder(root, 3, "length"));
  await deleteTraces(otherDb, scope.project.id, [root.traceId]);
  await scope.send(callsUnder(root, 1));
  expect(await list(scope)).toMatchObject([{ spanCount: 1, chips: [] }]);
  expect(await callsIn(scope)).toBe(1);
});

test.each([0, 1])("the spans of a batch that failed are not remembered, with %i stored before it", async (before) => {
  const scope = await newProject();
  const root = span();
  if (before) await scope.send(callsUnder(root, before));
  // Series are saved last, after the trace has been put in memory.
  await db.writer`alter table series add constraint refuses check (model <> 'refused') not valid`;
  const refused = call({ parent: root, model: "refused" });
  await expect(scope.send([refused])).rejects.toThrow("refuses");
  await db.writer`alter table series drop constraint refuses`;
  await scope.send(callsUnder(root, 1));
  expect(await list(scope)).toMatchObject([{ spanCount: before + 1 }]);
  expect(await scope.send([refused])).toMatchObject({ stored: 1 });
  expect(await callsIn(scope)).toBe(before + 2);
});

test("a short trace that this copy wrote last grows without being read, beside one that another copy wrote", async () => {
  const scope = await newProject();
  const [own, shared, fresh] = ["own", "shared", "fresh"].map((name) => span({ name }));
  await scope.send([...callsUnder(own, 1), ...callsUnder(shared, 1)]);
  await sendTo(otherCopy, scope, callsUnder(shared, 1, "length"));
  const opened = vi.spyOn(TraceWriter.prototype, "open");
  await scope.send([own, shared, fresh].flatMap((root) => [...callsUnder(root, 1), root]));
  expect(opened.mock.calls).toEqual([[[shared.traceId]]]);
  opened.mockRestore();
  const listed = (await list(scope)).map(({ name, callCount, chips }) => [name, callCount, chips]);
  expect(listed.sort()).toEqual([
    ["fresh", 1, []],
    ["own", 2, []],
    ["shared", 3, ["truncated"]],
  ]);
  expect([await callsIn(scope), (await countTraces(scope, parseFilter(""))).total]).toEqual([6, 3]);
});

test("however two copies share a growing trace's spans, logs and settling, the same is stored", async () => {
  const scope = await newProject();
  const start = Date.now() - 60_000;
  const root = span({ name: "run", start, attributes: { "user.id": "u1" } });
  const calls = Array.from({ length: SHORT_TRACE_SPANS + 30 }, (_, n) =>
    call({ parent: root, start: start + n, finish: n % 7 ? "stop" : "length" }),
  );
  delete calls[1].attributes["gen_ai.response.finish_reasons"];
  const spans = [...calls, root, { ...calls[2], name: "later copy", durationMs: 20_000 }];
  await sendFinish(ingest, scope, calls[1]);
  await sendTo(ingest, scope, spans);
  const expected = await takeRows(scope);

  const records = [...spans, ...calls.slice(0, 5), "log"];
  const step = fc.record({ size: fc.integer({ min: 2, max: 9 }), other: fc.nat(3), settles: fc.nat(2) });
  const deliveries = fc.tuple(fc.shuffledSubarray(records, { minLength: records.length }), fc.infiniteStream(step));
  await fc.assert(
    fc.asyncProperty(deliveries, async ([shuffled, steps]) => {
      for (const left = [...shuffled]; left.length > 0; ) {
        const { size, other, settles } = steps.next().value;
        const [copy, batch] = [other === 0 ? otherCopy : ingest, left.splice(0, size)];
        if (batch.includes("log")) await sendFinish(copy, scope, calls[1]);
        const sent = batch.filter((record) => record !== "log");
        await Promise.all([sendTo(copy, scope, sent), settles === 0 && settleTraces(db)]);
      }
      expect(await takeRows(scope)).toEqual(expected);
    }),
    { seed: 1, numRuns: 10, endOnFailure: true },
  );
});
