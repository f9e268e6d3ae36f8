import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { listPartitions } from "@/db/core/partitions";
import { runRetention } from "@/db/deletion/retention";
import { findProject, updateProject } from "@/db/projects/projects";
import { findServerRetention } from "@/db/projects/server-retention";
import { listTraces } from "@/db/traces/trace-list";
import { DAY_MS, MINUTE_MS } from "@/lib/base/time";
import { timeOf } from "@/lib/import/report";
import { filterWith } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { rowsHolding } from "@/testing/search-tables";
import { call, otlpJson } from "@/testing/spans";
import { jaegerFile, langfuseFile, SECRET } from "@/testing/trace-files";
import { Importer } from "./importer";

const shared = await createTestIngest();
const bytesOf = (text) => Readable.from([Buffer.from(text)]);
const aged = (...days) => otlpJson(days.map((age) => call({ start: Date.now() - age * DAY_MS })));

async function importText(slug, text, runtime = shared) {
  const importer = new Importer(runtime, slug, { isArchive: true });
  await importer.read(bytesOf(text), { onProblem: () => {} });
  return importer.finish();
}

async function sendLive(slug, text, { ingest } = shared) {
  return ingest.receive(await ingest.project(slug), "traces", "json", bytesOf(text));
}

async function listed({ project, range }, { db } = shared) {
  const scope = { db, project: await findProject(db, project), now: new Date() };
  return (await listTraces(scope, filterWith({ time: timeOf(range) }), { limit: 500 })).traces;
}

test.each([
  ["jaeger", jaegerFile(), { truncated: 1, failed: 1 }],
  ["langfuse", langfuseFile(), { truncated: 1, refusal: 1, failed: 1 }],
])("a file from %s says how its calls ended, and leaves no text", async (slug, file, outcomes) => {
  const report = await importText(slug, JSON.stringify(file));
  expect(Object.fromEntries(report.range.outcomes)).toEqual(outcomes);
  expect(report.range).toMatchObject({ traces: 1, calls: Object.keys(outcomes).length });
  expect(await listed(report)).toHaveLength(1);
  expect(await importText(slug, JSON.stringify(file))).toMatchObject({
    stored: { traces: 0 },
    duplicate: report.stored.traces,
    range: report.range,
    liftedFromDays: null,
  });
  for (const text of [SECRET, "48151623"]) expect(await rowsHolding(shared.db, text)).toEqual({});
  expect(shared.logLines.join()).not.toContain(SECRET);
});

test("years of scattered days share a partition, outlast the retention, and keep no other project's day", async () => {
  const own = await createTestIngest();
  const partitions = async () => (await listPartitions(own.db.writer)).filter(({ parent }) => parent === "spans");
  await runRetention(own.db, new Date());
  await sendLive("live", aged(20), own);
  const report = await importText("archive", aged(...Array.from({ length: 300 }, (_, at) => 40 + at * 9)), own);
  expect(report).toMatchObject({ stored: { traces: 300 }, liftedFromDays: 30, retentionDays: 0 });
  expect(await partitions()).toHaveLength(2);

  await runRetention(own.db, new Date(Date.now() + 15 * DAY_MS));
  expect(await partitions()).toHaveLength(1);
  expect(await listed(report, own)).toHaveLength(300);
  expect((await own.db.reader`select from spans`).count).toBe(300);
  expect([await findServerRetention(own.db), (await findProject(own.db, "live")).retentionDays]).toEqual([30, 30]);

  // This copy still believes that the dropped day has its partition.
  expect(await importText("archive", aged(20), own)).toMatchObject({ stored: { traces: 1 } });
  await runRetention(own.db, new Date(Date.now() + 15 * DAY_MS));
  expect((await own.db.reader`select from spans`).count).toBe(301);
});

test("only old spans lift a retention, and also after a recent file", async () => {
  expect(await importText("files", aged(1))).toMatchObject({ liftedFromDays: null, retentionDays: 30 });
  expect(await importText("files", aged(400))).toMatchObject({ liftedFromDays: 30, stored: { traces: 1 } });
});

test("a broken clock lifts nothing", async () => {
  const report = await importText("clock", otlpJson([call({ start: DAY_MS })]));
  expect(report).toMatchObject({ rejected: 1, retentionDays: 30, range: null });
});

test.each(["before", "after"])("live traffic %s a first import keeps the retention as it is", async (when) => {
  if (when === "after") await importText(when, aged(2));
  await sendLive(when, aged(0));
  expect(await importText(when, aged(1, 30 - (5 * MINUTE_MS) / DAY_MS, 400))).toMatchObject({
    stored: { traces: 1 },
    rejections: { too_old: 2 },
    tooOldByDeletion: false,
    liftedFromDays: null,
  });
  expect((await findProject(shared.db, when)).retentionDays).toBe(30);
});

test("what a shortened retention deleted is not counted a second time", async () => {
  const file = aged(100);
  await importText("shortened", file);
  await updateProject(shared.db, (await findProject(shared.db, "shortened")).id, { retentionDays: 7 });
  await runRetention(shared.db, new Date());
  expect(await importText("shortened", file)).toMatchObject({
    rejections: { too_old: 1 },
    tooOldByDeletion: true,
    retentionDays: 7,
  });
});

test("a file with nothing to store makes no project", async () => {
  expect(await importText("unmade", '{"resourceMetrics":[]}\noops')).toMatchObject({ metrics: 1, problems: 1 });
  expect(await findProject(shared.db, "unmade")).toBeNull();
});
