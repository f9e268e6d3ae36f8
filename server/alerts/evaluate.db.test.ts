import { Webhook } from "standardwebhooks";
import { describe, expect, test } from "vitest";
import { listDeliveries } from "@/db/alerts/deliveries";
import { listIncidents } from "@/db/alerts/incidents";
import { findRule } from "@/db/alerts/rules";
import { connect } from "@/db/core/connect";
import { callMetrics } from "@/db/counts/call-counts";
import { MAX_FIRING_GROUPS } from "@/lib/alerts/groups";
import { parseFilter } from "@/lib/model/filter";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { EXPLAIN_WAIT_MS } from "./announce";
import { deliverDue } from "./deliver";
import { evaluateRules } from "./evaluate";
import { explainAlerts } from "./explain-alerts";
import { editRule, removeRule } from "./rules";
import { createSilence } from "./silences";

const ingest = await createTestIngest();
const CUT = { finish: "length" };
const from = (service: string) => ({ resource: { "service.name": service } });

async function start(fields?: object) {
  const t = await startAlertingTest(ingest);
  const rule = await t.addRule(fields);
  return {
    ...t,
    rule,
    state: async () => (await findRule(t.scope, rule.id)).state,
    last: () => t.receiver.received.at(-1).json.data,
    listed: (link: string) => callMetrics(t.scope, parseFilter(new URL(link).searchParams)),
  };
}

test("a burst fires one signed webhook whose link counts the same calls, and good calls resolve it", async () => {
  const t = await start({ filter: "service=checkout" });
  await t.send(100, { start: +t.scope.now - 3_600_000 });
  await t.tick();
  expect(await t.state()).toBe("no_data");

  await t.send(6, { ...CUT, attributes: { "gen_ai.prompt.0.content": "a private prompt" } });
  await t.send(14);
  await t.send(50, { ...CUT, ...from("other") });
  await t.tick();
  await t.tick();
  expect(t.types()).toEqual(["firing"]);
  const [{ body, headers }] = t.receiver.received;
  const { data } = new Webhook(t.channel.secret).verify(body, resigned(t.channel.secret, headers, body));
  expect(data).toMatchObject({
    rule_id: t.rule.id,
    metric: "truncated_rate",
    value: 0.3,
    count: 6,
    calls: 20,
    cause: "output_truncated",
  });
  expect(data.summary).toMatch(/^Truncated 30% \(6 of 20 calls\), threshold 20%, usually 0%, since .*\d\d:\d\d UTC$/);
  expect(await t.listed(data.link)).toMatchObject({ matching: 6, calls: 20 });
  expect(body).not.toContain("private");

  await t.send(20);
  await t.tick();
  expect([t.types(), await t.state()]).toEqual([["firing", "resolved"], "ok"]);
  expect(await t.listed(t.last().link)).toMatchObject({ matching: t.last().count, calls: 40 });
});

/** Checks the signature as of the test's clock, then signs again as of now, which is all that the verifier accepts. */
function resigned(secret, headers, body) {
  const sign = (time: Date) => new Webhook(secret).sign(headers["webhook-id"], time, body);
  expect(headers["webhook-signature"]).toBe(sign(new Date(headers["webhook-timestamp"] * 1000)));
  const now = new Date();
  return { ...headers, "webhook-timestamp": String(Math.floor(+now / 1000)), "webhook-signature": sign(now) };
}

test("calls that arrive between the evaluation and the message are in its count", async () => {
  const t = await start();
  await t.send(10, CUT);
  await evaluateRules(t.context, t.scope.now);
  await t.send(5, CUT);
  await t.tick(1);
  expect(t.last().count).toBe(15);
});

test("the window ends before the calls that exporters may still be holding", async () => {
  const t = await start({ delay_seconds: null });
  await t.send(10, CUT);
  await t.tick(15);
  expect(t.types()).toEqual([]);
  await t.tick(15);
  expect(Date.parse(t.last().to)).toBe(+t.scope.now - 30_000);
});

test("it is pending for the hold, reminds at the interval, and waits out the hold before resolving", async () => {
  const t = await start({ for_minutes: 1, repeat_minutes: 2, resolve_after_seconds: 30 });
  await t.send(10, CUT);
  const states = [];
  for (const seconds of [1, 59, 1, 119, 1]) {
    await t.tick(seconds);
    states.push(`${await t.state()} ${t.types().length}`);
  }
  expect(states).toEqual(["pending 0", "pending 0", "firing 1", "firing 1", "firing 2"]);
  expect(t.last().reminder).toBe(true);
  await t.send(50);
  for (const seconds of [1, 29]) await t.tick(seconds);
  expect(await t.state()).toBe("firing");
  await t.tick(1);
  expect(t.types()).toEqual(["firing", "firing", "resolved"]);
});

describe("what is no recovery", () => {
  test("dead ingest, even when the last of the window looks fine, and then too few calls", async () => {
    const t = await start();
    await t.send(10, { ...CUT, start: +t.scope.now - 120_000 });
    await t.send(20);
    for (let minute = 0; minute < 8; minute++) await t.tick(60);
    await t.send(9);
    await t.tick();
    expect([t.types(), await t.state()]).toEqual([["firing"], "firing"]);
    await t.send(1);
    await t.tick();
    expect(t.types()).toEqual(["firing", "resolved"]);
  });

  test("calls that stop saying how they ended", async () => {
    const t = await start();
    await t.send(10, CUT);
    await t.tick();
    await t.tick(300);
    await t.send(50, { attributes: { "gen_ai.response.finish_reasons": [] } });
    await t.tick();
    expect(await findRule(t.scope, t.rule.id)).toMatchObject({
      state: "firing",
      reading: { value: 0, not_reported: 50 },
    });
  });

  test("a failed query, which shows on the rule", async () => {
    const t = await start();
    const quiet = await t.addRule({ metric: "refusal_rate" });
    await t.send(10, CUT);
    await t.tick();
    await t.send(100);
    const closed = connect(ingest.db.url);
    await closed.close();
    await evaluateRules({ ...t.context, db: { ...ingest.db, reader: closed.reader } }, t.scope.now);
    await t.deliver();
    expect(await findRule(t.scope, t.rule.id)).toMatchObject({ state: "firing", error: expect.any(String) });
    expect((await findRule(t.scope, quiet.id)).state).toBe("error");
    expect(t.types()).toEqual(["firing"]);
    await t.tick();
    expect(await findRule(t.scope, t.rule.id)).toMatchObject({ state: "ok", error: null });
  });

  test.each([{ threshold: 0.9 }, { enabled: false }, "deleted"])("a rule that is changed: %j", async (change) => {
    const t = await start();
    await t.send(5, CUT);
    await t.send(5);
    await t.tick();
    await editRule(t.scope, t.context.settings, t.rule.id, { name: "Renamed" });
    await t.tick();
    expect(t.types()).toEqual(["firing"]);
    if (change === "deleted") await removeRule(t.scope, t.context.settings, t.rule.id);
    else await editRule(t.scope, t.context.settings, t.rule.id, change);
    await t.tick();
    expect([t.types(), t.last().resolution]).toEqual([["firing", "resolved"], "rule_changed"]);
    expect(t.last().summary).toContain("No recovery was seen. Last measured: Truncated 50%");
    expect((await listDeliveries(t.scope, { limit: 1 })).deliveries[0].title).toBe("Closed: Renamed");
    expect((await listIncidents(t.scope, { limit: 9 })).incidents).toMatchObject([
      { state: "resolved", resolution: "rule_changed" },
    ]);
  });
});

test("three copies of the app send each message once", async () => {
  const t = await start();
  const copies = [0, 1, 2].map(() => ({ ...t.context, db: connect(ingest.db.url) }));
  const race = async () => {
    for (const job of [evaluateRules, explainAlerts]) await Promise.all(copies.map((copy) => job(copy, t.scope.now)));
    await Promise.all(copies.map((copy) => deliverDue(copy, () => t.scope.now)));
  };
  for (const [count, options] of [[10, CUT], [50], [50, CUT], [500]]) {
    t.scope.now = new Date(+t.scope.now + 5000);
    await t.send(count, options);
    await race();
    await race();
  }
  await Promise.all(copies.map(({ db }) => db.close()));
  expect(t.types()).toEqual(["firing", "resolved", "firing", "resolved"]);
});

test("a message queued by a copy that then died is sent, even if nobody explains it", async () => {
  const t = await start();
  await t.send(10, CUT);
  await evaluateRules(t.context, t.scope.now);
  await deliverDue(t.context, () => new Date(+t.scope.now + EXPLAIN_WAIT_MS));
  expect(t.types()).toEqual(["firing"]);
  await t.tick(60);
  expect(t.types()).toEqual(["firing"]);
});

test("a silence holds messages back until it expires, but not the end of an alert that was announced", async () => {
  const t = await start();
  const silence = () => createSilence(t.scope, { rule_id: t.rule.id, minutes: 1, reason: "" }, null);
  await silence();
  await t.send(10, CUT);
  await t.tick(59);
  expect([t.types(), await t.state()]).toEqual([[], "firing"]);
  await t.tick(1);
  expect(t.last().reminder).toBe(false);
  await silence();
  await t.send(100);
  await t.tick();
  await t.send(100, CUT);
  await t.tick();
  await t.send(500);
  await t.tick();
  expect(t.types()).toEqual(["firing", "resolved"]);
});

test("groups fire and resolve apart, each with a link of its own, even calls with no service", async () => {
  const t = await start({ group_by: "service" });
  await t.send(10, { ...CUT, ...from("a&b=c, d") });
  await t.send(12, { ...CUT, resource: {} });
  await t.send(500, from("healthy"));
  await t.tick();
  const messages = t.receiver.received.map(({ json }) => json.data);
  expect(messages.map(({ group, count }) => [group, count]).sort()).toEqual([
    ["(none)", 12],
    ["a&b=c, d", 10],
  ]);
  for (const { link, count } of messages) expect((await t.listed(link)).matching).toBe(count);
  await t.send(100, from("a&b=c, d"));
  await t.tick();
  expect([t.types().length, t.last().group, await t.state()]).toEqual([3, "a&b=c, d", "firing"]);
});

test("a flood of names makes a bounded number of alerts", async () => {
  const t = await start({ group_by: "model", min_calls: 1, channel_ids: [] });
  await t.scope.send(
    Array.from({ length: 40 }, (_, n) => call({ ...CUT, model: `m${n}`, start: +t.scope.now - 3000 })),
  );
  await evaluateRules(t.context, t.scope.now);
  await evaluateRules(t.context, t.scope.now);
  expect(await ingest.db.reader`select from alerts`).toHaveLength(MAX_FIRING_GROUPS);
});

test("every metric measures what it names, under filters that the counts can and cannot answer", async () => {
  const t = await startAlertingTest(ingest);
  await t.send(4, { ...CUT, durationMs: 9000, attributes: { "user.id": "u1" } });
  await t.send(2, {
    failed: true,
    model: "gpt-4o-mini",
    attributes: { "error.type": "RateLimitError", "gen_ai.usage.input_tokens": 0, "gen_ai.usage.output_tokens": 0 },
  });
  await t.send(1, { finish: "content_filter" });
  await t.send(13);
  const cases = [
    [{ metric: "blocked_rate" }, 1 / 20],
    [{ metric: "error_rate", filter: "model=gpt-4o-mini" }, 1],
    [{ metric: "truncated_rate", filter: "user=u1" }, 1],
    [{ metric: "matching_rate", filter: "outcome=truncated,failed" }, 6 / 20],
    [{ metric: "call_count", filter: "error_kind=rate_limit" }, 2],
    [{ metric: "p95_latency" }, 9000],
    [{ metric: "p95_latency", filter: "outcome=ok" }, 1200],
    // gpt-4o: $2.50 for a million tokens in, and $10 for a million out.
    [{ metric: "cost", filter: "outcome=truncated" }, (4 * (900 * 2.5 + 256 * 10)) / 1e6],
  ];
  const rules = [];
  for (const [fields] of cases) rules.push(await t.addRule({ ...fields, threshold: 0, min_calls: 1 }));
  await t.tick();
  for (const [index, [fields, value]] of cases.entries()) {
    const { data } = t.receiver.received.find(({ json }) => json.data.rule_id === rules[index].id).json;
    expect(data.value, JSON.stringify(fields)).toBeCloseTo(value, 6);
    expect((await callMetrics(t.scope, parseFilter(new URL(data.link).searchParams))).matching).toBe(data.count);
  }
});

test("silence fires for the service that went quiet, and ends when its calls return", async () => {
  const t = await start({ metric: "silence", group_by: "service", min_calls: 1 });
  await t.send(1, from("quiet"));
  await t.tick(240);
  await t.send(1, from("busy"));
  await t.tick(90);
  expect([t.types(), t.last().group]).toEqual([["firing"], "quiet"]);
  expect(t.last().summary).toMatch(/^No calls in 5 minutes/);
  await t.send(1, from("quiet"));
  await t.tick();
  expect(t.types()).toEqual(["firing", "resolved"]);
});
