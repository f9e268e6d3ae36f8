import { expect, onTestFinished, test } from "vitest";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { answer, startReceiver } from "@/testing/receiver";
import { createChannel, editChannel } from "./channels";
import { editRule } from "./rules";

const ingest = await createTestIngest();

async function startFiring(fields?: object, enabled = true) {
  const t = await startAlertingTest(ingest);
  const edit = (patch: object) => editChannel(t.scope, t.context.settings, t.channel.id, patch);
  await edit({ enabled });
  const rule = await t.addRule({ window_minutes: 30, ...fields });
  await t.send(20, { finish: "length" });
  return { ...t, rule, edit };
}

test("a channel that is added during a firing hears of it and its end, and the others hear nothing twice", async () => {
  const t = await startFiring({ repeat_minutes: 10 });
  await t.tick();
  await t.tick(300);
  const late = await startReceiver();
  onTestFinished(() => late[Symbol.asyncDispose]());
  await createChannel(t.scope, t.context.settings, { type: "webhook", name: "B", url: late.url, add_to_rules: true });
  await t.tick();
  await t.tick();
  expect(late.received.map(({ json }) => json.data)).toMatchObject([{ reminder: false, count: 20 }]);
  expect(t.types()).toEqual(["firing"]);
  await t.tick(270);
  await t.send(200);
  await t.tick();
  expect(t.types()).toEqual(["firing", "firing", "resolved"]);
  expect(late.received.map(({ json }) => json.type)).toEqual(["alert.firing", "alert.firing", "alert.resolved"]);
});

test("the only channel hears once it is turned on, and not again for being turned off and on", async () => {
  const t = await startFiring({}, false);
  await t.tick();
  for (const enabled of [true, false, true]) {
    await t.edit({ enabled });
    await t.tick();
    expect(t.types()).toEqual(["firing"]);
  }
});

test.each([500, 410])("a message lost to HTTP %i and a turned-off channel is sent when it is back", async (status) => {
  const t = await startFiring();
  t.receiver.answers.push(answer(status));
  await t.tick();
  await t.edit({ enabled: false });
  await t.tick();
  await t.edit({ enabled: true });
  await t.tick();
  await t.tick();
  expect(t.types()).toEqual(["firing", "firing"]);
});

test("a channel that refuses for good is not asked again until its settings change", async () => {
  const t = await startFiring({ channel_ids: [] });
  const { settings } = t.context;
  const slack = await createChannel(t.scope, settings, {
    type: "slack",
    name: "S",
    url: t.receiver.url,
    add_to_rules: true,
  });
  t.receiver.answers.push(answer(404));
  for (let round = 0; round < 3; round++) await t.tick();
  expect(t.receiver.received).toHaveLength(1);
  await editChannel(t.scope, settings, slack.id, { url: `${t.receiver.url}-new` });
  for (let round = 0; round < 3; round++) await t.tick();
  expect(t.receiver.received).toHaveLength(2);
});

test("a channel that is ticked after the calls have stopped gets the last breach, with its age", async () => {
  const t = await startFiring({ channel_ids: [], window_minutes: 5 });
  await t.tick();
  await t.tick(600);
  await editRule(t.scope, t.context.settings, t.rule.id, { channel_ids: [t.channel.id] });
  await t.tick();
  expect(t.receiver.received.map(({ json }) => json.data)).toMatchObject([{ count: 20, calls: 20 }]);
  const [{ message }] = await ingest.db.writer`select message from deliveries where channel_id = ${t.channel.id}`;
  expect(JSON.stringify(message)).toContain("That was measured at");
});

test.each([
  [{ once_per_incident: true }, ["Cut-offs"]],
  [{ once_per_incident: true, severity: "critical" }, ["Cut-offs", "Runs"]],
  [{}, ["Cut-offs", "Runs"]],
])("a second rule on the same fault, with %j, leaves the messages %j", async (fields, names) => {
  const t = await startFiring();
  await t.addRule({ name: "Runs", metric: "bad_run_rate", ...fields });
  await t.tick();
  await t.tick();
  expect(t.receiver.received.map(({ json }) => json.data.rule_name).sort()).toEqual(names);
});

test("a rule that kept quiet speaks after the other's end only if its own trouble goes on", async () => {
  const t = await startFiring({ threshold: 0.5 });
  await t.addRule({
    name: "Runs",
    metric: "bad_run_rate",
    threshold: 0.1,
    window_minutes: 30,
    once_per_incident: true,
  });
  await t.tick();
  await t.send(40);
  await t.tick();
  await t.tick();
  expect(t.types()).toEqual(["firing", "resolved"]);
  await t.send(5, { finish: "length" });
  await t.tick();
  expect(t.types()).toEqual(["firing", "resolved", "firing"]);
  expect(t.receiver.received[2].json.data.rule_name).toBe("Runs");
});
