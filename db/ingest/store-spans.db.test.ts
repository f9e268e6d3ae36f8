import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { acceptJson, createTestIngest } from "@/testing/ingest";
import { randomTraces } from "@/testing/random-traces";
import { call, span } from "@/testing/spans";
import { ARRIVAL_TIMES } from "@/testing/table-contents";
import { callMetrics } from "../counts/call-counts";
import { recount } from "../counts/recount";
import { deleteTraces } from "../deletion/delete-traces";
import { updateProject } from "../projects/projects";
import { getTrace } from "../traces/trace-detail";
import { listTraces } from "../traces/trace-list";
import { MAX_SPANS_PER_TRACE } from "./extend-traces";
import { reclassifyBatch } from "./reclassify";

const { db, ingest, newProject } = await createTestIngest();
const list = async (scope, query = "") => (await listTraces(scope, parseFilter(query), { limit: 500 })).traces;

const TABLES = ["spans", "span_logs", "entries", "traces", "entry_counts", "trace_counts"];

async function dump(scope) {
  await scope.fold();
  const rows = (table) =>
    db.writer`select (to_jsonb(t) - ${ARRIVAL_TIMES}::text[])::text as row from ${db.writer(table)} t where project_id = ${scope.project.id} order by 1`;
  return Object.fromEntries(
    await Promise.all(TABLES.map(async (table) => [table, (await rows(table)).map(({ row }) => row)])),
  );
}

async function clear({ project }) {
  for (const table of TABLES) await db.writer`delete from ${db.writer(table)} where project_id = ${project.id}`;
}

test("order, batching, repetition and concurrency never change what is stored", async () => {
  const scope = await newProject();
  const deliveries = randomTraces(+scope.now, DAY_MS, { minLength: 1, maxLength: 4 }).chain((spans) => {
    const otherCopies = spans.flatMap((one, index) =>
      index % 3
        ? []
        : [
            {
              ...one,
              name: "copy",
              start: one.start - (index % 2) * DAY_MS,
              durationMs: one.durationMs + (index % 2) * DAY_MS,
            },
          ],
    );
    const all = [...spans, ...otherCopies];
    return fc.tuple(
      fc.constant(all),
      fc.shuffledSubarray([...all, ...all], { minLength: all.length * 2 }),
      fc.integer({ min: 1, max: 5 }),
      fc.boolean(),
    );
  });
  await fc.assert(
    fc.asyncProperty(deliveries, async ([all, shuffled, size, together]) => {
      await clear(scope);
      await scope.send(all);
      const expected = await dump(scope);
      await clear(scope);
      const batches = Array.from({ length: Math.ceil(shuffled.length / size) }, (_, n) =>
        shuffled.slice(n * size, (n + 1) * size),
      );
      if (together) await Promise.all(batches.map((batch) => scope.send(batch)));
      else for (const batch of batches) await scope.send(batch).then(scope.fold);
      expect(await dump(scope)).toEqual(expected);
    }),
    { seed: 1, numRuns: 25, endOnFailure: true },
  );
});

test("of two copies the one that ends later wins, even with another start", async () => {
  const scope = await newProject();
  const early = call({ start: Date.now() - 2 * DAY_MS });
  const late = { ...early, start: Date.now() - 1000, attributes: call({ finish: "length" }).attributes };
  expect(await scope.send([early])).toMatchObject({ stored: 1, duplicate: 0 });
  expect(await scope.send([late, late])).toMatchObject({ stored: 1, duplicate: 1 });
  expect(await scope.send([early])).toMatchObject({ stored: 0, duplicate: 1 });
  expect(await list(scope, "range=7d")).toMatchObject([{ spanCount: 1, chips: ["truncated"] }]);
  expect(await callMetrics(scope, parseFilter("range=7d"))).toMatchObject({ calls: 1, rates: { truncated_rate: 1 } });
});

test.each(["before", "after"])("a finish in a log record that comes %s its span is joined to it", async (order) => {
  const scope = await newProject();
  const sent = call();
  delete sent.attributes["gen_ai.response.finish_reasons"];
  const body = { kvlistValue: { values: [{ key: "finish_reason", value: { stringValue: "length" } }] } };
  const { traceId, spanId } = sent;
  const logRecords = [
    { traceId, spanId, eventName: "gen_ai.choice", body },
    { traceId, spanId, body: { stringValue: "unrelated" } },
  ];
  const sendLogs = () => acceptJson(ingest, scope.project, "logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
  if (order === "after") await scope.send([sent]);
  expect(await sendLogs()).toMatchObject({ stored: 1, rejected: 0 });
  if (order === "before") {
    expect(await list(scope)).toEqual([]);
    await scope.send([sent]);
  }
  expect(await sendLogs()).toMatchObject({ stored: 0, duplicate: 1 });
  expect(await list(scope, "outcome=truncated")).toMatchObject([{ traceId }]);
});

test("a full trace rejects further spans with the reason", async () => {
  const scope = await newProject();
  const root = span();
  await scope.send([root]);
  await db.writer`update traces set span_count = ${MAX_SPANS_PER_TRACE - 1} where project_id = ${scope.project.id}`;
  const result = await scope.send([root, span({ parent: root }), span({ parent: root }), span()]);
  expect(result).toMatchObject({ stored: 2, duplicate: 1, rejections: { trace_too_long: 1 } });
});

test("a user and a session of any length fit in the indexes together", async () => {
  const scope = await newProject();
  // Three bytes each, and no two alike, so that Postgres cannot compress them.
  const idFrom = (first) => String.fromCodePoint(...Array.from({ length: 1000 }, (_, at) => first + at * 7));
  const [user, session] = [idFrom(0x4e00), idFrom(0x7000)];
  await updateProject(db, scope.project.id, { captureContent: true });
  await scope.send([call({ attributes: { "user.id": user, "session.id": session } })]);
  expect(await list(scope)).toMatchObject([
    { user: expect.stringContaining(user.slice(0, 199)), session: expect.stringContaining(session.slice(0, 199)) },
  ]);
});

test("reclassifying mends what older rules derived and the counts, and goes on where it stopped", async () => {
  const scope = await newProject();
  await scope.send(Array.from({ length: 600 }, (_, n) => call({ finish: n % 2 ? "length" : "stop" })));
  const expected = await dump(scope);
  const { id } = scope.project;
  await db.writer`update traces set outcomes = 0, rules_version = 0 where project_id = ${id}`;
  await db.writer`update entries set max_tokens = null where project_id = ${id}`;
  await db.writer`update entry_counts set entries = entries + 7 where project_id = ${id}`;
  await db.writer`delete from trace_counts where project_id = ${id} and grain_minutes = 60`;
  expect([await reclassifyBatch(db, id), await reclassifyBatch(db, id), await reclassifyBatch(db, id)]).toEqual([
    { traces: 500, finished: false },
    { traces: 100, finished: true },
    { traces: 0, finished: true },
  ]);
  await recount(db, scope.project, scope.now);
  expect(await dump(scope)).toEqual(expected);
});

test("a deleted trace leaves nothing behind, not even in the counts", async () => {
  const scope = await newProject();
  await scope.send([call()]);
  const expected = await dump(scope);
  const unwanted = call({ finish: "length" });
  await scope.send([unwanted]);
  expect(await deleteTraces(db, scope.project.id, [unwanted.traceId])).toBe(1);
  expect(await getTrace(scope, unwanted.traceId)).toBeNull();
  expect(await dump(scope)).toEqual(expected);
});
