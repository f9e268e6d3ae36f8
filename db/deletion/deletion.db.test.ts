import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { randomTraces } from "@/testing/random-traces";
import { call, span } from "@/testing/spans";
import { listTables } from "../core/tables";
import { callMetrics } from "../counts/call-counts";
import { countTraces } from "../counts/trace-counts";
import { diskUse } from "../projects/disk-use";
import { findProject } from "../projects/projects";
import { listTraces } from "../traces/trace-list";
import { deleteTraces } from "./delete-traces";
import { deleteProject, LATE_BATCH_MS, purgeDeletedProjects } from "./project";
import { countUserTraces, deleteUserTraces } from "./user";

const { db, newProject } = await createTestIngest();
const week = parseFilter("range=7d");

async function listed(scope, filter = week) {
  return (await listTraces(scope, filter, { limit: 500 })).traces.map(({ traceId }) => traceId);
}

async function seen(scope) {
  return [await listed(scope), await countTraces(scope, week), await callMetrics(scope, week)];
}

async function tablesHolding({ project }) {
  const holding = [];
  for (const { name, columns } of await listTables(db.writer)) {
    if (!columns.includes("project_id")) continue;
    if ((await db.writer`select 1 from ${db.writer(name)} where project_id = ${project.id}`).count) holding.push(name);
  }
  return holding;
}

test("after deleting a user and a trace, all reads as if they had never come, and only in that project", async () => {
  const now = new Date();
  const [spans] = fc.sample(randomTraces(+now, 3 * DAY_MS, { minLength: 60, maxLength: 60 }), { seed: 7, numRuns: 1 });
  const [deleting, neverSent, bystander] = [await newProject(now), await newProject(now), await newProject(now)];
  await Promise.all([deleting.send(spans), bystander.send(spans)]);
  await deleting.fold();
  const untouched = await seen(bystander);
  const theirs = spans.filter(({ attributes, resource }) =>
    [attributes["user.id"], resource["user.id"]].includes("u1"),
  );
  const users = [...new Set(theirs.map(({ traceId }) => traceId))];
  const single = (await listed(deleting)).find((id) => !users.includes(id));
  expect(users.length).toBeGreaterThan(10);

  expect(await countUserTraces(deleting, "u1")).toBe(users.length);
  expect(await deleteUserTraces(deleting, "u1")).toBe(users.length);
  expect(await deleteUserTraces(deleting, "u1")).toBe(0);
  expect(await deleteTraces(db, deleting.project.id, [single, "f".repeat(32)])).toBe(1);

  const kept = spans.filter(({ traceId }) => traceId !== single && !users.includes(traceId));
  await neverSent.send(kept);
  expect(await seen(deleting)).toEqual(await seen(neverSent));
  await deleting.fold();
  expect(await seen(deleting)).toEqual(await seen(neverSent));
  expect((await db.writer`select 1 from spans where project_id = ${deleting.project.id}`).count).toBe(kept.length);
  expect(await seen(bystander)).toEqual(untouched);
});

test("a user with more traces than one batch, and one only named late in a long trace, is deleted whole", async () => {
  const project = await newProject();
  const root = span({ attributes: { "user.id": "ada" } });
  await project.send(Array.from({ length: 600 }, () => call({ attributes: { "user.id": "ada" } })));
  await project.send(Array.from({ length: 300 }, () => call({ parent: root })));
  await project.send([root]);
  expect(await deleteUserTraces(project, "ada")).toBe(601);
  expect((await callMetrics(project, week)).calls).toBe(0);
  expect(await tablesHolding(project)).not.toContain("spans");
});

test("a deleted project is gone at once, and then leaves no row in any table", async () => {
  const [doomed, other] = [await newProject(), await newProject()];
  const spans = Array.from({ length: 600 }, () => call({ finish: "length" }));
  await Promise.all([doomed.send([...spans, call({ start: 1 })]), other.send(spans)]);
  await doomed.fold();
  await doomed.send([call()]);
  const before = await seen(other);
  expect(await tablesHolding(doomed)).toEqual(expect.arrayContaining(["spans", "entry_counts", "rejections"]));

  await deleteProject(db, doomed.project);
  expect(await findProject(db, doomed.project.slug)).toBeNull();
  await expect(doomed.send([call()])).rejects.toThrow(/has been deleted/);
  await doomed.fold();
  const later = new Date(Date.now() + LATE_BATCH_MS + 60_000);
  await purgeDeletedProjects(db, later, async () => false);
  expect(await tablesHolding(doomed), "with no room to delete").toContain("spans");
  await expect
    .poll(() => purgeDeletedProjects(db, later).then(() => db.writer`table deleted_projects`), { timeout: 50_000 })
    .toEqual([]);
  expect(await tablesHolding(doomed)).toEqual([]);
  expect(await seen(other)).toEqual(before);
});

test("the default project starts again, empty", async () => {
  const before = await findProject(db, "default");
  await deleteProject(db, before);
  expect((await findProject(db, "default")).id).not.toBe(before.id);
});

test("disk use adds up, and follows a project's traces", async () => {
  const project = await newProject();
  const before = await diskUse(db);
  await project.send(Array.from({ length: 2000 }, () => call()));
  const after = await diskUse(db);
  expect(after.parts.spans).toBeGreaterThan(before.parts.spans);
  expect(Object.values(after.parts).reduce((sum, bytes) => sum + bytes)).toBe(after.bytes);
  expect(after.projects[0]).toMatchObject({ slug: project.project.slug, traces: 2000 });
  expect(after.projects[0].estimated_bytes).toBeLessThan(after.bytes);
});
