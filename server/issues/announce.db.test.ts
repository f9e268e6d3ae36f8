import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { listDeliveries } from "@/db/alerts/deliveries";
import { syncIssues } from "@/db/counts/sync-issues";
import { rewriteMentions } from "@/db/deletion/mentions";
import { listIssues } from "@/db/issues/list";
import { DAY_MS, MINUTE_MS } from "@/lib/base/time";
import { ISSUE_EVENTS } from "@/lib/issues/types";
import { filterWith } from "@/lib/model/filter";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { createChannel, editChannel } from "../alerts/channels";
import { releaseDeliveries } from "../alerts/release-deliveries";
import { announceIssues } from "./announce";
import { editDetails } from "./details";
import { actOnIssue } from "./triage";
import { watchIssues } from "./watch";

const ingest = await createTestIngest();
const { db } = ingest;
const CUT = { name: "summarize", finish: "length" };

async function start(issue_events = [...ISSUE_EVENTS]) {
  const alerting = await startAlertingTest(ingest);
  const { scope, context, channel, receiver } = alerting;
  const listen = (events) => editChannel(scope, context.settings, channel.id, { issue_events: events });
  const issue = async () => (await listIssues(scope, filterWith(), { limit: 1 })).issues[0];
  await listen(issue_events);
  return {
    ...{ ...alerting, listen, issue },
    act: async (action) => actOnIssue(scope, await issue(), action, "Ann"),
    heard: () => receiver.received.map(({ json }) => json.data.summary),
    /** As two copies of the app would. */
    async pass(minutes = 1) {
      scope.now = new Date(+scope.now + minutes * MINUTE_MS);
      await syncIssues(db);
      await watchIssues(db, [scope.project], scope.now);
      await Promise.all([1, 2].map(() => announceIssues(context, scope.now)));
      await alerting.deliver();
    },
  };
}

test("a new issue is told once, when it first reaches a user", async () => {
  const { scope, send, pass, heard, receiver, channel, issue } = await start();
  const root = span({ name: "summarize", start: +scope.now - 9000, durationMs: 8000 });
  const limited = { name: "summarize", failed: true, attributes: { "error.type": "429" } };
  const tries = [
    { ...limited, start: +scope.now - 8000 },
    { name: "summarize", start: +scope.now - 4000 },
  ];
  await scope.send([root, ...tries.map((given) => call({ parent: root, durationMs: 1000, ...given }))]);
  await pass();
  expect([await issue(), heard()]).toMatchObject([{ calls: 1, reached: 0 }, []]);

  await send(3, { ...limited, attributes: { ...limited.attributes, "user.id": "u1" } });
  await pass();
  await send(3, limited);
  await pass(10);
  expect(heard()).toEqual([
    expect.stringMatching(/^New issue: Rate limit.* in summarize. 3 runs ended badly over it, for 1 user.$/),
  ]);
  const { id } = await issue();
  const [{ json, body, headers }] = receiver.received;
  expect(json).toMatchObject({ type: "issue.new", data: { total: 1, issues: [{ id, reached_user: 3, users: 1 }] } });
  expect(json.data.link).toContain(`/issues/${id}?project=${scope.project.slug}`);
  const signed = new Webhook(channel.secret).sign(headers["webhook-id"], new Date(json.timestamp), body);
  expect(headers["webhook-signature"]).toBe(signed);
  expect((await listDeliveries(scope, { limit: 5 })).deliveries).toMatchObject([{ issue_id: id, state: "delivered" }]);
});

test.each([
  ["regressed", { state: "resolved", fix: { kind: "now" } }],
  ["escalated", { state: "ignored", until: null }],
])("an issue that has %s is told each time, with its owner", async (event, action) => {
  const { scope, send, pass, act, types, receiver, issue } = await start([event]);
  await send(2, CUT);
  await send(3000, { name: "summarize" });
  await pass(20);
  await editDetails(scope, (await issue()).id, { owner: "Search team" });
  for (const bad of [40, 400]) {
    await act(action);
    await pass(20);
    await send(bad, CUT);
    await send(160, { name: "summarize" });
    await pass();
    await send(3000, { name: "summarize" });
    await pass(90);
  }
  expect(types()).toEqual([`issue.${event}`, `issue.${event}`]);
  expect(receiver.received[0].json.data).toMatchObject({
    summary: expect.stringContaining("its rate rose to 20% (40 of 200)"),
    issues: [{ owner: "Search team", rise: { count: 40, total: 200 } }],
  });
});

test("a backlog, an import of old spans, a person's reopening and the end of an ignore are no news", async () => {
  const { scope, send, pass, act, listen, heard } = await start([]);
  await send(5, CUT);
  await pass();
  await listen([...ISSUE_EVENTS]);
  await send(1, { ...CUT, name: "old", start: +scope.now - 3 * DAY_MS });
  await send(1, { ...CUT, name: "old" });
  await act({ state: "resolved", fix: { kind: "now" } });
  await act({ state: "open" });
  await pass();
  await act({ state: "ignored", until: new Date(+scope.now + MINUTE_MS) });
  await pass(2);
  expect(heard()).toEqual([]);
});

test("an outage that opens many issues sends a message every five minutes at most", async () => {
  const { send, pass, heard, receiver } = await start();
  await send(1, CUT);
  await pass();
  for (const [index, name] of [..."abcdefg"].entries()) {
    await send(index + 1, { ...CUT, name });
    await pass(0.5);
  }
  expect(heard()).toHaveLength(1);
  await pass(2);
  expect(heard()[1]).toMatch(/^7 new issues have reached users. Truncated in g .* 7 runs ended badly/);
  expect(receiver.received[1].json.data.issues).toHaveLength(7);
});

test("a silence of the whole project holds the news, and what is handled meanwhile is not told", async () => {
  const { scope, send, pass, act, heard } = await start();
  await db.writer`
    insert into silences (project_id, reason, created_at, ends_at)
    values (${scope.project.id}, 'Migration', ${scope.now}, ${new Date(+scope.now + 30 * MINUTE_MS)})`;
  await send(5, CUT);
  await send(1, { ...CUT, name: "title" });
  await pass();
  await act({ state: "resolved", fix: { kind: "now" } });
  expect(heard()).toEqual([]);
  await pass(30);
  expect(heard()).toEqual([expect.stringContaining("New issue: Truncated in title")]);
});

test("after a restore, held news goes out only for issues that are still open", async () => {
  const { scope, channel, send, pass, act, heard } = await start();
  await db.writer`update channels set held_since = ${scope.now} where id = ${channel.id}`;
  await send(5, CUT);
  await pass();
  await send(1, { ...CUT, name: "title" });
  await pass(6);
  await act({ state: "resolved", fix: { kind: "now" } });
  expect(await releaseDeliveries(scope)).toMatchObject({ queued: 1, dropped: 1 });
  await pass();
  expect(heard()).toEqual([expect.stringContaining("in title")]);
});

test.each(["slack", "discord", "teams", "pagerduty"])("%s gets one message, with the issue's link", async (type) => {
  const { scope, context, receiver, send, pass, issue } = await start([]);
  const config = { url: receiver.url, ...(type === "pagerduty" && { routing_key: "key" }) };
  await createChannel(scope, context.settings, { type, name: type, issue_events: ["new"], ...config });
  await send(1, CUT);
  await pass();
  expect(receiver.received).toHaveLength(1);
  expect(receiver.received[0].body).toContain("Truncated in summarize");
  expect(receiver.received[0].body).toContain(`/issues/${(await issue()).id}`);
});

test("erasing a name reaches messages and notes", async () => {
  const { scope, send, pass, issue } = await start();
  await send(1, { ...CUT, name: "mallory" });
  await pass();
  await editDetails(scope, (await issue()).id, { note: "Ask mallory" });
  const prose = (text) => text.replaceAll("mallory", "someone");
  await rewriteMentions(db, scope.project.id, { prose, group: prose, term: (_, value) => prose(value) });
  const [{ message }] = await db.writer`select message::text from deliveries where project_id = ${scope.project.id}`;
  expect(message).not.toContain("mallory");
  expect((await issue()).note).toBe("Ask someone");
});
