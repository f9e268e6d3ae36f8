import { expect } from "@playwright/test";
import { startReceiver } from "@/testing/receiver";
import { test } from "./support/database";
import { expectExactlyOnce, startSenders } from "./support/senders";

test("two copies on one database give the same data and send one notification", async ({ lastword, openDatabase }) => {
  const { sql, url } = await openDatabase();
  const settings = { DATABASE_URL: url, SECRET_KEY: "k".repeat(32), ALERT_INTERVAL_SECONDS: "1" };
  // Together, so that both try to migrate the new database.
  const [first, second] = await Promise.all([lastword.start(settings), lastword.start(settings)]);
  const receiver = await startReceiver();
  const create = async (server, route, body) => {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`${server.url}/api/v1/${route}`, {
      method: "POST",
      headers,
      body: JSON.stringify(body),
    });
    expect(response.status).toBe(201);
    return response.json();
  };
  const channel = await create(first, "channels", { type: "webhook", name: "hook", url: receiver.url });
  const rule = { metric: "truncated_rate", threshold: 0.05, window_minutes: 15, min_calls: 20, for_minutes: 0 };
  await create(second, "alert-rules", { name: "Cut-offs", ...rule, channel_ids: [channel.id] });

  // The halves of a trace go to different copies.
  const senders = startSenders([first.url, second.url], 3);
  await senders.progress(30);
  const spans = await senders.stop();
  for (const { url } of [first, second]) await expectExactlyOnce(sql, url, spans);
  const lists = [first, second].map(async ({ url }) => (await fetch(`${url}/api/v1/traces?limit=500`)).json());
  expect(await lists[0]).toEqual(await lists[1]);

  await expect.poll(() => receiver.received.length).toBeGreaterThan(0);
  // Each copy gets its chance to repeat the notification, alone too.
  for (const server of [first, second]) {
    const [{ since }] = await sql`select now() + interval '2 seconds' as since`;
    await expect.poll(async () => (await sql`select from alert_rules where evaluated_at > ${since}`).count).toBe(1);
    server.child.kill();
    await server.exited;
  }
  expect(receiver.received.map(({ json }) => json.type)).toEqual(["alert.firing"]);
  expect((await sql`select from incidents`).count).toBe(1);
  await receiver[Symbol.asyncDispose]();
});
