import pino from "pino";
import { expect, test } from "vitest";
import { listOpenIncidents } from "@/db/alerts/incidents";
import { listRules } from "@/db/alerts/rules";
import { compareRuns } from "@/db/compare/compare-runs";
import { callMetrics } from "@/db/counts/call-counts";
import { countTraces } from "@/db/counts/trace-counts";
import { deleteProject } from "@/db/deletion/project";
import { ensureDemoProject, findDemoProject } from "@/db/projects/demo-project";
import { createProject, findProject } from "@/db/projects/projects";
import { setServerRetention } from "@/db/projects/server-retention";
import { whatChanged } from "@/db/what-changed/changes";
import { missingRecommendations } from "@/lib/alerts/recommended";
import { HOUR_MS } from "@/lib/base/time";
import { parseCompareRequest } from "@/lib/compare/request";
import { parseFilter } from "@/lib/model/filter";
import { CHIPS } from "@/lib/outcome/names";
import { createTestDatabase } from "@/testing/database";
import { createTestIngest } from "@/testing/ingest";
import { evaluateRules } from "../alerts/evaluate";
import { createIngest } from "../ingest/ingest";
import { demoJob, startDemo } from "./load-demo";

test("the demo fills once, shows every chip and the incident, and trickles on", { timeout: 120_000 }, async () => {
  const db = await createTestDatabase();
  const log = pino({ enabled: false });
  // A day's retention keeps the test short.
  await setServerRetention(db, 1);
  const runtime = { db, log, settings: {}, ingest: createIngest({ db, log }) };
  const now = new Date();
  await Promise.all([startDemo(runtime, now), startDemo(runtime, now)]);
  const scope = { db, project: await findProject(db, "demo"), now };
  const metrics = (query: string) => callMetrics(scope, parseFilter(query));

  const day = await metrics("");
  for (const outcome of [...CHIPS, "failed", "not_reported"]) expect(day.counts[outcome], outcome).toBeGreaterThan(0);
  expect((await metrics("operation=summarize&release=v41")).rates.truncated_rate).toBeLessThan(0.04);
  expect((await metrics("operation=summarize&range=2h")).rates.truncated_rate).toBeGreaterThan(0.4);
  expect((await whatChanged(scope, parseFilter("outcome=truncated")))?.findings[0]?.claim).toBe(
    "On summarize, max_tokens went from 1024 to 256 with release v42.",
  );
  expect((await compareRuns(scope, parseCompareRequest("candidate=v42"))).verdict).toBe("fail");

  await evaluateRules({ ...runtime, settings: { ...runtime.settings, alertIntervalSeconds: 15 } }, now);
  expect(missingRecommendations(await listRules(scope))).toEqual([]);
  expect((await listOpenIncidents(scope)).map(({ cause }) => cause)).toContain("output_truncated");

  const later = new Date(+now + HOUR_MS / 2);
  const count = async () => (await countTraces({ ...scope, now: later }, parseFilter("range=20h"))).total;
  const before = await count();
  await demoJob(runtime).run(later);
  const trickled = await count();
  expect(trickled).toBeGreaterThan(before);

  await startDemo(runtime, later);
  expect(await count()).toBe(trickled);
});

test("a demo that is removed while it fills stays removed, and that is no error", async () => {
  const { db, ingest } = await createTestIngest(1);
  const accept = async (project, ...request) => {
    await ingest.accept(project, ...request);
    await deleteProject(db, project);
  };
  const [runtime, now] = [{ db, ingest: { ...ingest, accept } }, new Date()];
  const { slug } = await startDemo(runtime, now);
  await demoJob(runtime).run(new Date(+now + HOUR_MS));
  expect([await findDemoProject(db), await findProject(db, slug)]).toEqual([null, null]);
});

test("the demo leaves a user's own demo alone, even one that takes the slug of a deleted demo", async () => {
  const { db, ingest } = await createTestIngest(1);
  const [runtime, now] = [{ db, ingest }, new Date()];
  const tracesIn = async ({ id }) => (await db.reader`select from traces where project_id = ${id}`).count;
  const own = await createProject(db, { slug: "demo", name: "Demo" });
  const [first, second] = await Promise.all([ensureDemoProject(db), ensureDemoProject(db)]);
  expect([first.slug, second.slug]).toEqual(["demo-2", "demo-2"]);

  const demo = await startDemo(runtime, now);
  expect(demo.id).toBe(first.id);
  expect(await tracesIn(demo)).toBeGreaterThan(0);

  await deleteProject(db, demo);
  const successor = await createProject(db, { slug: demo.slug, name: demo.name });
  await demoJob(runtime).run(new Date(+now + HOUR_MS));
  expect([await tracesIn(own), await tracesIn(successor)]).toEqual([0, 0]);
});
