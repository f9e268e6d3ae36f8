import pino from "pino";
import { expect, test } from "vitest";
import { listOpenIncidents } from "@/db/alerts/incidents";
import { listRules } from "@/db/alerts/rules";
import { callMetrics } from "@/db/queries/call-counts";
import { whatChanged } from "@/db/queries/changes";
import { findProject } from "@/db/queries/projects";
import { countTraces } from "@/db/queries/trace-counts";
import { createTestDatabase } from "@/db/testing";
import { CHIPS } from "@/lib/outcome/names";
import { parseFilter } from "@/lib/traces/filter";
import { HOUR_MS } from "@/lib/traces/time-range";
import { evaluateRules } from "./alerts/evaluate";
import { demoJob, startDemo } from "./demo";
import { createIngest } from "./ingest/ingest";

test("the demo fills once, shows every chip and the incident, and trickles on", { timeout: 120_000 }, async () => {
  const db = await createTestDatabase();
  const log = pino({ enabled: false });
  // A day's retention keeps the test short.
  const runtime = { db, log, settings: { retentionDays: 1 }, ingest: createIngest({ db, log, retentionDays: 1 }) };
  const now = new Date();
  await Promise.all([startDemo(runtime, now), startDemo(runtime, now)]);
  const scope = { db, project: await findProject(db, "demo", 1), now };
  const metrics = (query: string) => callMetrics(scope, parseFilter(query));

  const day = await metrics("");
  for (const outcome of [...CHIPS, "failed", "not_reported"]) expect(day.counts[outcome], outcome).toBeGreaterThan(0);
  expect((await metrics("operation=summarize&release=v41")).rates.truncated_rate).toBeLessThan(0.04);
  expect((await metrics("operation=summarize&range=2h")).rates.truncated_rate).toBeGreaterThan(0.4);
  expect((await whatChanged(scope, parseFilter("outcome=truncated")))?.findings[0]?.claim).toBe(
    "On summarize, max_tokens went from 1024 to 256 with release v42.",
  );

  await evaluateRules({ ...runtime, settings: { ...runtime.settings, alertIntervalSeconds: 15 } }, now);
  expect(await listRules(scope)).toHaveLength(CHIPS.length);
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
