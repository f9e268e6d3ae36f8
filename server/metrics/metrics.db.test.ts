import { expect, test } from "vitest";
import { connect } from "@/db/core/connect";
import { freePort } from "@/db/embedded/free-port";
import { DAY_MS } from "@/lib/base/time";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { answer } from "@/testing/receiver";
import { FOLD_JOB } from "../ingest/jobs";
import { databaseMetrics } from "./database";
import { measured } from "./jobs";
import { registry } from "./registry";

const ingest = await createTestIngest();

async function scrape(db, now) {
  const metrics = await (await databaseMetrics({ db }, now)).getMetricsAsJSON();
  return Object.fromEntries(metrics.map(({ name, values }) => [name.replace("lastword_", ""), values[0].value]));
}

test("the heartbeat ages between evaluations, and a delivery shows as pending and then as failed", async () => {
  const t = await startAlertingTest(ingest);
  const after = (ms) => scrape(ingest.db, new Date(+t.scope.now + ms));
  expect(await after(0)).toMatchObject({ database_up: 1, evaluator_heartbeat_age_seconds: 0, deliveries_failed: 0 });
  await t.addRule();
  await t.send(20, { finish: "length" });
  t.receiver.answers.push(answer(503), answer(503));
  await t.tick();
  expect(await after(90_000)).toMatchObject({
    evaluator_heartbeat_age_seconds: 90,
    deliveries_pending: 1,
    deliveries_failed: 0,
    channels_failing: 0,
  });

  t.scope.now = new Date(+t.scope.now + 2 * DAY_MS);
  await t.deliver();
  expect(await after(0)).toMatchObject({ deliveries_pending: 0, deliveries_failed: 1, channels_failing: 1 });
  expect(await after(2 * DAY_MS)).toMatchObject({ deliveries_failed: 0 });
});

test("the rollup lag grows while folding fails", async () => {
  const t = await startAlertingTest(ingest);
  const later = new Date(+t.scope.now + 40_000);
  const fold = measured({ name: FOLD_JOB, everyMs: 1, run: t.scope.fold });
  await fold.run(t.scope.now);
  await t.send(1);
  await expect(measured({ ...fold, run: () => Promise.reject(new Error("down")) }).run(later)).rejects.toThrow("down");
  expect(await registry.metrics()).toContain('lastword_task_failures_total{task="fold_counts"} 1');
  expect(await scrape(ingest.db, later)).toMatchObject({ rollup_lag_seconds: 40, rollup_pending_changes: 3 });
  await t.scope.fold();
  expect(await scrape(ingest.db, later)).toMatchObject({ rollup_lag_seconds: 0, rollup_pending_changes: 0 });
});

test("without the database, its figures are absent and not zero", async () => {
  const away = connect(`postgres://lastword@127.0.0.1:${await freePort()}/none`);
  expect(await scrape(away, new Date()).finally(away.close)).toEqual({ database_up: 0 });
});
