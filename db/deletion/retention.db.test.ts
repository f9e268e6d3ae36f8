import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { listPartitions } from "../core/partitions";
import { callMetrics } from "../counts/call-counts";
import { countTraces } from "../counts/trace-counts";
import { findProject } from "../projects/projects";
import { getTrace } from "../traces/trace-detail";
import { listTraces } from "../traces/trace-list";
import { applyRetention } from "./retention";

const { db, newProject } = await createTestIngest(0);
const filter = parseFilter("range=500d");

async function seen(scope) {
  return {
    listed: (await listTraces(scope, filter, { limit: 10 })).traces.length,
    counted: (await countTraces(scope, filter)).total,
    calls: (await callMetrics(scope, filter)).calls,
  };
}

async function stored({ project }) {
  const count = async (table) =>
    (await db.writer`select from ${db.writer(table)} where project_id = ${project.id}`).count;
  // Each call here is a whole run, which has an entry too.
  return [await count("spans"), (await count("entries")) / 2, await count("traces")];
}

test("retention hides at once, then drops days and deletes the rest, and keeps the hourly rates", async () => {
  const [long, short] = [await newProject(), await newProject()];
  const spans = [0.5, 5, 20, 100, 450].map((days) => call({ start: +long.now - days * DAY_MS }));
  await Promise.all([long.send(spans), short.send(spans)]);
  await long.fold();
  await applyRetention(db, [long.project, short.project], long.now);
  expect(await stored(long)).toEqual([5, 5, 5]);

  long.project.retentionDays = 10;
  short.project.retentionDays = 2;
  expect(await seen(short)).toEqual({ listed: 1, counted: 1, calls: 1 });
  expect(await getTrace(short, spans[1].traceId)).toBeNull();

  await applyRetention(db, [long.project, short.project], long.now);
  expect([await stored(long), await stored(short)]).toEqual([
    [2, 2, 2],
    [1, 1, 1],
  ]);
  const days = (await listPartitions(db.writer)).filter(({ parent, from }) => parent === "spans" && from);
  expect(days).toHaveLength(2);
  expect((await callMetrics(short, filter, { history: true })).calls).toBe(4);

  const raised = { ...short, project: { ...(await findProject(db, short.project.slug)), retentionDays: 0 } };
  expect(await seen(raised)).toEqual({ listed: 1, counted: 1, calls: 1 });
});

test("a query that holds the spans delays the drop of a day, and nothing else", async () => {
  const scope = await newProject();
  await scope.send([0.5, 15].map((days) => call({ start: +scope.now - days * DAY_MS })));
  const days = async () => (await listPartitions(db.writer)).length;
  const before = await days();
  scope.project.retentionDays = 10;
  await db.writer.begin(async (query) => {
    await query`lock table spans, entries in access share mode`;
    await applyRetention(db, [scope.project], scope.now);
  });
  expect([await stored(scope), await days()]).toEqual([[1, 1, 1], before]);
  await applyRetention(db, [scope.project], scope.now);
  expect(await days()).toBe(before - 2);
});
