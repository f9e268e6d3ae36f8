import { SMTPServer } from "smtp-server";
import { expect, onTestFinished, test } from "vitest";
import { listDeliveries } from "@/db/alerts/deliveries";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { channelBody } from "../channels/bodies";
import { createChannel, getChannel, testChannel } from "./channels";
import { retryDelivery } from "./retry-delivery";

const ingest = await createTestIngest();

/** A channel to a, b and c at a real SMTP server, which answers each with its code in `codes`. */
async function start(codes, options = {}) {
  const t = await startAlertingTest(ingest);
  const [inbox, asked, greetings] = [[], [], []];
  const server = new SMTPServer({
    ...{ authOptional: true, disableReverseLookup: true, disabledCommands: ["STARTTLS"], closeTimeout: 100 },
    onRcptTo({ address: [who] }, _, done) {
      asked.push(who);
      done(codes[who] && Object.assign(new Error("No"), { responseCode: codes[who] }));
    },
    async onData(stream, { envelope, hostNameAppearsAs }, done) {
      const [, status] = /^Subject: (\w+)/m.exec(Buffer.concat(await stream.toArray()).toString());
      inbox.push(`${status} ${envelope.rcptTo.map(({ address }) => address[0])}`);
      greetings.push(hostNameAppearsAs);
      done();
    },
    ...options,
  });
  server.on("error", () => {});
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => new Promise((closed) => server.close(closed)));
  const { settings } = t.context;
  const { id } = await createChannel(
    t.scope,
    settings,
    channelBody.parse({
      ...{ type: "email", name: "Mail", host: "127.0.0.1", port: server.server.address().port, security: "none" },
      ...{ from: "alerts@example.com", to: "a@example.com, b@Example.com, c@example.com" },
    }),
  );
  return {
    ...{ ...t, inbox, asked, greetings },
    fire: async () => {
      await t.addRule({ channel_ids: [id] });
      await t.send(10, { finish: "length" });
      await t.tick();
    },
    test: (changes?: object) => testChannel(t.scope, { ...settings, ...changes }, id),
    log: async () => (await listDeliveries(t.scope, { limit: 9 })).deliveries.reverse(),
    health: async () => (await getChannel(t.scope, settings, id)).health,
  };
}

test("only a deferred recipient is retried, and a refused one fails the delivery until it is retried by hand", async () => {
  const codes = { b: 451, c: 550 };
  const t = await start(codes);
  await t.fire();
  await t.tick();
  expect(await t.log()).toMatchObject([{ state: "pending" }]);
  codes.b = 0;
  await t.tick(30);
  expect(t.asked.join("")).toBe("abcbb");
  const [{ id, state, attempts }] = await t.log();
  expect([state, await t.health()]).toEqual(["failed", "failing"]);
  expect(attempts.at(-1).result).toBe("Accepted for 2 of 3 recipients: c@example.com was refused");
  codes.c = 0;
  await retryDelivery(t.scope, id);
  await t.deliver();
  expect(t.inbox).toEqual(["Firing a", "Firing b", "Firing c"]);
  expect([(await t.log())[0].state, await t.health()]).toEqual(["delivered", "ok"]);
});

test("a full mailbox keeps Resolved from nobody else, and gets no Firing after it", async () => {
  const codes = { b: 452 };
  const t = await start(codes);
  await t.fire();
  await t.send(100);
  await t.tick(1);
  expect(t.inbox).toEqual(["Firing a,c", "Resolved a,c"]);
  codes.b = 0;
  await t.tick(60);
  expect(t.inbox.slice(2)).toEqual(["Resolved b"]);
});

test("a test that misses a recipient fails, and names each", async () => {
  const t = await start({ b: 451, c: 550 });
  expect(await t.test()).toMatchObject({
    ok: false,
    result:
      "Accepted for 1 of 3 recipients: b@example.com was deferred (SMTP 451), c@example.com was refused (SMTP 550)",
  });
});

test("the greeting is the public host, or else the sender's domain", async () => {
  const t = await start({});
  for (const publicUrl of ["https://lastword.example.org", "http://localhost:4318", "http://10.0.0.5"])
    await t.test({ publicUrl });
  expect(t.greetings).toEqual(["lastword.example.org", "example.com", "example.com"]);
});

test("a server that turns the connection away is shown with its code", async () => {
  const t = await start({}, { onConnect: (_, done) => done(Object.assign(new Error("Later"), { responseCode: 421 })) });
  expect((await t.test()).result).toMatch(/^SMTP 421: /);
});
