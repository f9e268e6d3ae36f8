import { expect, test } from "vitest";
import { listDeliveries } from "@/db/alerts/deliveries";
import { listIncidents } from "@/db/alerts/incidents";
import { pruneAlertHistory } from "@/db/alerts/retention";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { answer } from "@/testing/receiver";
import { createChannel, editChannel, listChannels, removeChannel } from "./channels";
import { editIncident, removeIncident } from "./incidents";

const ingest = await createTestIngest();

/** A firing alert that has opened a page. */
async function start() {
  const t = await startAlertingTest(ingest);
  const { settings } = t.context;
  const body = { type: "pagerduty", name: "Pager", routing_key: "old", url: t.receiver.url };
  const { id } = await createChannel(t.scope, settings, body);
  await t.addRule({ channel_ids: [id] });
  await t.send(10, { finish: "length" });
  await t.tick();
  const [incident] = (await listIncidents(t.scope, { limit: 1 })).incidents;
  return {
    ...t,
    incident,
    remove: () => removeChannel(t.scope, settings, id),
    edit: (patch) => editChannel(t.scope, settings, id, patch),
    resolve: () => editIncident(t.scope, settings, incident.id, { state: "resolved" }, null),
    actions(key = "old") {
      const events = t.receiver.received.map(({ json }) => json);
      expect(new Set(events.map(({ dedup_key }) => dedup_key)).size).toBe(1);
      return events.filter(({ routing_key }) => routing_key === key).map(({ event_action }) => event_action);
    },
    async storedAfterPruning() {
      await pruneAlertHistory(ingest.db, t.scope.now);
      const rows = await ingest.db.reader`
        select from channels where type = 'pagerduty' and project_id = ${t.scope.project.id}`;
      return rows.length;
    },
  };
}

test("a deleted channel is gone from sight at once, closes its page through a failure, and then goes", async () => {
  const t = await start();
  await t.remove();
  expect((await listChannels(t.scope, t.context.settings)).map(({ name }) => name)).toEqual(["Hook"]);
  expect((await listDeliveries(t.scope, { limit: 9 })).deliveries).toEqual([]);
  t.receiver.answers.push(answer(500));
  await t.tick();
  expect(await t.storedAfterPruning()).toBe(1);
  await t.tick();
  expect([t.actions(), await t.storedAfterPruning()]).toEqual([["trigger", "resolve", "resolve"], 0]);
});

test("a deleted channel that opens no pages is not told of an end", async () => {
  const t = await start();
  await t.addRule();
  await t.tick();
  await removeChannel(t.scope, t.context.settings, t.channel.id);
  await t.tick();
  expect(t.receiver.received).toHaveLength(2);
  expect(await ingest.db.reader`select from channels where id = ${t.channel.id}`).toHaveLength(0);
});

test.each([
  ["deleting the channel", (t) => t.remove()],
  ["turning the channel off", (t) => t.edit({ enabled: false })],
  ["a new key", (t) => t.edit({ routing_key: "new" })],
  ["deleting the incident", (t) => removeIncident(t.scope, t.incident.id)],
])("a resolve that is retrying outlives %s", async (_, change) => {
  const t = await start();
  await t.resolve();
  t.receiver.answers.push(answer(500));
  await t.tick();
  await change(t);
  await t.tick();
  expect(t.actions()).toEqual(["trigger", "resolve", "resolve"]);
});

test.each([{ enabled: false }, { routing_key: "new" }])("after %j the page closes with its alert", async (patch) => {
  const t = await start();
  await t.edit(patch);
  await t.tick();
  await t.storedAfterPruning();
  expect(t.actions()).toEqual(["trigger"]);
  await t.resolve();
  await t.tick();
  expect([t.actions(), await t.storedAfterPruning()]).toEqual([["trigger", "resolve"], 1]);
});
