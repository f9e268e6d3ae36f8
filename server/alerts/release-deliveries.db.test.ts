import { expect, test } from "vitest";
import { listDeliveries } from "@/db/alerts/deliveries";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { answer } from "@/testing/receiver";
import { releaseAllDeliveries, releaseDeliveries } from "./release-deliveries";
import { retryDelivery } from "./retry-delivery";

const ingest = await createTestIngest();

async function start() {
  const t = await startAlertingTest(ingest);
  await t.addRule({ repeat_minutes: 5 });
  const period = async (finish: string) => {
    t.scope.now = new Date(+t.scope.now + 360_000);
    await t.send(10, { finish });
    await t.tick();
  };
  return {
    ...t,
    bad: () => period("length"),
    good: () => period("stop"),
    hold: () => ingest.db.writer`update channels set held_since = ${t.scope.now} where id = ${t.channel.id}`,
    pending: async () => (await listDeliveries(t.scope, { state: "pending", limit: 99 })).deliveries,
  };
}

test("a held channel is sent nothing, and afterwards only how things stand", async () => {
  const t = await start();
  await t.hold();
  for (const period of [t.bad, t.good, t.bad, t.bad, t.bad]) await period();
  const [newest, ...older] = await t.pending();
  expect(older).toHaveLength(4);
  expect(t.types()).toEqual([]);
  await expect(retryDelivery(t.scope, newest.id)).rejects.toThrow(/held/);

  expect(await releaseDeliveries(t.scope)).toEqual({ channels: 1, queued: 1, dropped: 4 });
  await t.deliver();
  expect(t.receiver.received.map(({ headers }) => headers["webhook-id"])).toEqual([newest.id]);
  await t.good();
  expect(t.types()).toEqual(["firing", "resolved"]);
  expect(await releaseDeliveries(t.scope)).toEqual({ channels: 0, queued: 0, dropped: 0 });
});

test("a page from before the restore is closed, with retries however long it was held", async () => {
  const t = await start();
  await t.bad();
  await t.hold();
  await t.bad();
  await t.good();
  t.scope.now = new Date(+t.scope.now + 3 * 86_400_000);
  expect(await releaseDeliveries(t.scope)).toEqual({ channels: 1, queued: 1, dropped: 1 });
  t.receiver.answers.push(answer(500));
  await t.deliver();
  await t.tick();
  expect(t.types()).toEqual(["firing", "resolved", "resolved"]);
});

test("a project is resumed alone, or all together", async () => {
  const projects = [await start(), await start(), await start()];
  for (const t of projects) await t.hold();
  const [{ scope, context }] = projects;
  expect((await releaseDeliveries(scope)).channels).toBe(1);
  expect((await releaseAllDeliveries(context, scope.now)).channels).toBe(2);
});
