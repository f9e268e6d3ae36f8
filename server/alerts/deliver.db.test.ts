import { expect, test } from "vitest";
import { listDeliveries } from "@/db/alerts/deliveries";
import { leaseChannels } from "@/db/alerts/outbox";
import { findRule } from "@/db/alerts/rules";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { answer, startReceiver } from "@/testing/receiver";
import { channelBody } from "../channels/bodies";
import { createChannel, editChannel, getChannel, removeChannel, testChannel } from "./channels";
import { LEASE_MS } from "./deliver";
import { evaluateRules } from "./evaluate";
import { explainAlerts } from "./explain-alerts";
import { retryDelivery } from "./retry-delivery";

const ingest = await createTestIngest();

/** A rule has fired, and its message is due but not yet sent. */
async function start() {
  const t = await startAlertingTest(ingest);
  const rule = await t.addRule({ repeat_minutes: 0 });
  await t.send(10, { finish: "length" });
  await evaluateRules(t.context, t.scope.now);
  await explainAlerts(t.context, t.scope.now);
  return {
    ...t,
    rule,
    settings: t.context.settings,
    log: async () => (await listDeliveries(t.scope, { limit: 9 })).deliveries.reverse(),
    health: async () => (await getChannel(t.scope, t.context.settings, t.channel.id)).health,
    after: (seconds: number) => {
      t.scope.now = new Date(+t.scope.now + seconds * 1000);
      return t.deliver();
    },
  };
}

test("failures are retried with growing waits and the same id and body, and flag the channel until one succeeds", async () => {
  const t = await start();
  t.receiver.answers.push(answer(500), answer(502), answer(404));
  const seen = [];
  for (const seconds of [0, 3, 2, 11, 4, 35, 10]) {
    await t.after(seconds);
    seen.push(`${t.types().length} ${await t.health()}`);
  }
  expect(seen).toEqual(["1 untried", "1 untried", "2 untried", "2 untried", "3 failing", "3 failing", "4 ok"]);
  expect(new Set(t.receiver.received.map(({ headers, body }) => headers["webhook-id"] + body)).size).toBe(1);
  expect(await t.log()).toMatchObject([{ state: "delivered", attempts: [{ ok: false }, {}, {}, { ok: true }] }]);
});

test.each(["seconds", "a date"])(
  "Retry-After is heeded, given as %s, and resolved never overtakes firing",
  async (form) => {
    const t = await start();
    t.receiver.answers.push(
      answer(429, { "retry-after": form === "seconds" ? "600" : new Date(Date.now() + 600_000).toUTCString() }),
    );
    await t.deliver();
    await t.send(100);
    await t.tick();
    await t.after(500);
    expect(t.types()).toEqual(["firing"]);
    await t.after(85);
    expect(t.types()).toEqual(["firing", "firing", "resolved"]);
  },
);

test("a message is given up after a day, and cannot be sent again once a later one has replaced it", async () => {
  const t = await start();
  t.receiver.answers.push(answer(500), answer(500));
  await t.deliver();
  await t.send(100);
  await t.tick(1);
  expect(t.types()).toEqual(["firing"]);
  await t.after(86_400);
  const log = await t.log();
  expect(log.map(({ state }) => state)).toEqual(["failed", "delivered"]);
  await expect(retryDelivery(t.scope, log[0].id)).rejects.toThrow("replaced");
});

test("410 turns the channel off, and it can be turned on and tried again", async () => {
  const t = await start();
  t.receiver.answers.push(answer(410));
  await t.deliver();
  expect(await getChannel(t.scope, t.settings, t.channel.id)).toMatchObject({ enabled: false, health: "failing" });
  await editChannel(t.scope, t.settings, t.channel.id, { enabled: true });
  await retryDelivery(t.scope, (await t.log())[0].id);
  await t.deliver();
  expect(await t.health()).toBe("ok");
});

test("a message is taken up again when the copy that was sending it has died", async () => {
  const t = await start();
  await leaseChannels(ingest.db, t.scope.now, new Date(+t.scope.now + LEASE_MS), 9);
  await t.after(LEASE_MS / 1000 - 1);
  expect(t.types()).toEqual([]);
  await t.after(1);
  expect(t.types()).toEqual(["firing"]);
});

test("a receiver that hangs does not hold up another channel", async () => {
  const t = await startAlertingTest(ingest);
  await using other = await startReceiver();
  await t.addRule();
  await createChannel(t.scope, t.context.settings, {
    type: "teams",
    name: "Other",
    url: other.url,
    add_to_rules: true,
  });
  const arrived = [];
  // Neither answers until both have been asked.
  const hold = (response) => arrived.push(response) === 2 && arrived.map(answer(200));
  for (const { answers } of [t.receiver, other]) answers.push(hold);
  await t.send(10, { finish: "length" });
  await t.tick();
  expect((await listDeliveries(t.scope, { state: "delivered", limit: 9 })).deliveries).toHaveLength(2);
});

test("secrets are in no table, reply or log line, and another key cannot read them", async () => {
  const t = await start();
  const add = (body) => createChannel(t.scope, t.settings, channelBody.parse({ name: "Other", ...body }));
  const mail = await add({
    type: "email",
    host: "127.0.0.1",
    username: "me",
    password: "pa55word",
    from: "a@example.com",
    to: "b@example.com; c@example.com",
  });
  const pager = await add({ type: "pagerduty", routing_key: "R0UT1NG", url: new URL("/enqueue", t.receiver.url).href });
  t.receiver.answers.push(answer(500, {}, t.receiver.url));
  await t.deliver();
  const stored = await ingest.db.reader`select c::text from channels c union all select d::text from deliveries d`;
  const visible = JSON.stringify([stored, mail, pager, t.logLines, await t.log()]);
  for (const secret of ["pa55word", "R0UT1NG", "secret-path", t.channel.secret]) expect(visible).not.toContain(secret);
  expect(mail.target).toBe("b@example.com, c@example.com");

  await expect(editChannel(t.scope, t.settings, mail.id, { host: "localhost" })).rejects.toThrow(
    "password: Enter it again",
  );

  const rekeyed = { ...t.settings, secretKey: "x".repeat(32) };
  expect((await getChannel(t.scope, rekeyed, t.channel.id)).health).toBe("unreadable");
  expect((await testChannel(t.scope, rekeyed, t.channel.id)).result).toContain("SECRET_KEY");
  expect((await editChannel(t.scope, rekeyed, t.channel.id, { url: t.receiver.url })).secret).toMatch(/^whsec_/);
  expect((await testChannel(t.scope, rekeyed, t.channel.id)).ok).toBe(true);
});

test("a channel belongs to its project, and deleting it takes it off its rules", async () => {
  const t = await start();
  const stranger = await startAlertingTest(ingest);
  await expect(stranger.addRule({ channel_ids: [t.channel.id] })).rejects.toThrow("channel_ids");
  for (const id of [t.channel.id, "not an id"])
    await expect(removeChannel(stranger.scope, t.settings, id)).rejects.toThrow("no such channel");
  await removeChannel(t.scope, t.settings, t.channel.id);
  expect((await findRule(t.scope, t.rule.id)).channel_ids).toEqual([]);
});
