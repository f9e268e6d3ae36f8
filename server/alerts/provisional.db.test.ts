import { expect, test } from "vitest";
import { listIncidents } from "@/db/alerts/incidents";
import { findRule } from "@/db/alerts/rules";
import { callMetrics } from "@/db/counts/call-counts";
import { syncIssues } from "@/db/counts/sync-issues";
import { settleTraces } from "@/db/ingest/settle";
import { hasWaitingTrouble, listIssues } from "@/db/issues/list";
import { whatChanged } from "@/db/what-changed/changes";
import { parseFilter } from "@/lib/model/filter";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { editIncident } from "./incidents";
import { followedOperation } from "./linked-incidents";
import { createSilence } from "./silences";

const ingest = await createTestIngest();

async function start(fields = {}) {
  const t = await startAlertingTest(ingest);
  // Whether a run goes on is judged by the real clock.
  t.scope.now = new Date();
  const rule = await t.addRule({ group_by: "operation", ...fields });
  const send = async (spans) => {
    await t.scope.send(spans);
    await settleTraces(ingest.db);
  };
  const ended = (one) => ({ ...one, durationMs: +t.scope.now - 500 - one.start });
  return {
    ...t,
    rule,
    /** Its root, and the step below that, are sent when it ends. */
    run(name, service = "checkout") {
      const root = span({ name, start: +t.scope.now - 5000, resource: { "service.name": service } });
      const step = span({ name: "step", parent: root });
      return {
        calls: (count, given) =>
          send(
            Array.from({ length: count }, () =>
              call({ parent: step, start: +t.scope.now - 2000, durationMs: 1000, finish: "length", ...given }),
            ),
          ),
        endStep: () => send([ended(step)]),
        end: () => send([ended(step), ended(root)]),
      };
    },
    state: async () => (await findRule(t.scope, rule.id)).state,
    told: () => t.receiver.received.map(({ json: { data } }) => `${data.resolution ?? "firing"} ${data.group}`),
    incidents: async () => (await listIncidents(t.scope, { limit: 9 })).incidents,
    async followed(link) {
      const filter = parseFilter(new URL(link).searchParams);
      const operation = await followedOperation(t.scope, filter);
      return [operation, (await callMetrics(t.scope, { ...filter, operation: [operation] })).matching];
    },
    async issues() {
      await syncIssues(ingest.db);
      return (await listIssues(t.scope, parseFilter(""), { limit: 9 })).issues.map(({ operation }) => operation);
    },
  };
}

test("a run that ends within two minutes pages once, under its own name", async () => {
  const t = await start();
  const run = t.run("plan trip");
  await run.calls(12);
  await t.tick(100);
  expect([t.told(), await t.state()]).toEqual([[], "pending"]);
  await run.end();
  await t.tick();
  expect(t.told()).toEqual(["firing plan trip"]);
});

test("a longer run pages once, and its alert, incident and link follow its calls through each name", async () => {
  const t = await start();
  const run = t.run("plan trip");
  await run.calls(12);
  await t.tick(125);
  const [{ data }] = t.receiver.received.map(({ json }) => json);
  await run.endStep();
  await t.tick();
  await run.end();
  await t.tick();
  expect(t.told()).toEqual(["firing chat gpt-4o"]);
  expect(await t.incidents()).toMatchObject([{ title: "Cut-offs (plan trip)", state: "open" }]);
  for (const link of [data.link, data.fix_link]) expect(await t.followed(link)).toEqual(["plan trip", data.count]);

  await t.send(100, { name: "plan trip" });
  await t.tick();
  expect(t.told()).toEqual(["firing chat gpt-4o", "recovered plan trip"]);
  expect(t.receiver.received.at(-1).json.data.alert_id).toBe(data.alert_id);
});

test("two provisional names of one service page once, and another service pages by itself", async () => {
  const t = await start();
  await t.run("plan trip").calls(14);
  await t.run("plan trip").calls(12, { model: "o3" });
  await t.run("research", "search").calls(12, { model: "gpt-5" });
  await t.tick(125);
  await t.tick();
  expect(t.told().sort()).toEqual(["firing chat gpt-4o", "firing chat gpt-5"]);
});

test("beside an alert of its service a run waits longer, but pages before its calls leave the window", async () => {
  const t = await start();
  await t.send(12, { name: "check out", finish: "length" });
  await t.run("plan trip").calls(12);
  await t.tick(225);
  expect(t.told()).toEqual(["firing check out"]);
  await t.tick();
  expect(t.told()).toEqual(["firing check out", "firing chat gpt-4o"]);
});

test("a window of one minute leaves no time to wait", async () => {
  const t = await start({ window_minutes: 1 });
  await t.run("plan trip").calls(12);
  await t.tick();
  expect(t.told()).toEqual(["firing chat gpt-4o"]);
});

test("a run whose steps each lend their name pages once", async () => {
  const t = await start();
  const run = t.run("plan trip");
  for (const model of ["gpt-4o", "o3"]) {
    for (let minute = 0; minute < 7; minute++) {
      await run.calls(12, { model });
      await t.tick(60);
    }
  }
  await run.end();
  await t.tick();
  expect([t.told(), (await t.incidents()).map(({ title }) => title)]).toEqual([
    ["firing chat gpt-4o"],
    ["Cut-offs (plan trip)"],
  ]);
});

test("an alert that has left a provisional name holds back no later run, and nor does its silence", async () => {
  const t = await start();
  const first = t.run("plan trip");
  await first.calls(12);
  await t.tick(125);
  await createSilence(t.scope, { rule_id: t.rule.id, group: "chat gpt-4o", minutes: 60, reason: "" }, null);
  await first.end();
  await t.tick();
  const second = t.run("send invoice", "billing");
  await second.calls(12);
  await t.tick(125);
  expect((await t.incidents()).map(({ title }) => title)).toContain("Cut-offs (chat gpt-4o)");
  await second.end();
  await t.tick();
  expect(t.told()).toEqual(["firing chat gpt-4o", "firing send invoice"]);
});

test("small runs that end beside a runaway do not take its alert", async () => {
  const t = await start({ metric: "call_count", threshold: 30, min_calls: 1 });
  const [runaway, ...others] = ["runaway", "good", "good"].map((name) => t.run(name));
  await runaway.calls(40);
  for (const run of others) await run.calls(3);
  await t.tick(125);
  for (const run of others) await run.end();
  await t.tick();
  await runaway.end();
  await t.tick();
  expect([t.told(), (await t.incidents()).map(({ title }) => title)]).toEqual([
    ["firing chat gpt-4o"],
    ["Cut-offs (runaway)"],
  ]);
});

test("what was resolved by hand stays so when its run ends, and its incident keeps its calls", async () => {
  const t = await start();
  const run = t.run("plan trip");
  await run.calls(12);
  await t.tick(125);
  await editIncident(t.scope, t.context.settings, (await t.incidents())[0].id, { state: "resolved" }, null);
  await t.tick();
  await run.end();
  await t.tick();
  await t.tick();
  expect(t.told()).toEqual(["firing chat gpt-4o", "by_hand chat gpt-4o"]);
  expect(await t.incidents()).toMatchObject([{ title: "Cut-offs (plan trip)", figures: { total: { count: 12 } } }]);
  await t.send(12, { name: "plan trip", finish: "length" });
  await t.tick();
  expect(t.told().at(-1)).toBe("firing plan trip");
});

test("a silenced alert stays silenced under its new name", async () => {
  const t = await start({ repeat_minutes: 1 });
  const run = t.run("plan trip");
  await run.calls(12);
  await t.tick(125);
  await createSilence(t.scope, { rule_id: t.rule.id, group: "chat gpt-4o", minutes: 60, reason: "" }, null);
  await run.calls(12);
  await run.end();
  await t.tick(70);
  expect(t.told()).toEqual(["firing chat gpt-4o"]);
});

test("what changed does not take a provisional operation for a new one", async () => {
  const t = await start();
  for (let minutes = 10; minutes < 100; minutes += 10)
    await t.send(20, { name: "plan trip", start: +t.scope.now - minutes * 60_000 });
  const run = t.run("plan trip");
  await run.calls(20);
  await run.calls(20, { finish: "stop" });
  await t.tick(125);
  expect(t.receiver.received.map(({ json }) => json.data.what_changed)).toEqual([
    expect.stringMatching(/^Truncated rose from 0% \(0 of 180\) to 50% \(20 of 40\) at [^.]*\.$/),
  ]);
  expect(await whatChanged(t.scope, parseFilter("outcome=truncated"))).toMatchObject({ findings: [] });
});

test("a trace that has gone on for an hour waits no longer for its issue", async () => {
  const t = await start();
  const worker = t.run("poll");
  await worker.calls(1, { start: +t.scope.now - 59 * 60_000 });
  await worker.calls(1);
  expect(await t.issues()).toEqual([]);
  await worker.calls(1, { start: +t.scope.now + 2 * 60_000 });
  expect(await t.issues()).toEqual(["chat gpt-4o"]);
});

test("an alert whose calls join a group that fires already is closed as merged", async () => {
  const t = await start();
  const run = t.run("plan trip");
  await run.calls(12);
  await t.tick(125);
  await t.tick();
  await t.send(12, { name: "plan trip", finish: "length" });
  await t.tick();
  await run.end();
  await t.tick();
  await t.tick();
  expect(t.told()).toEqual(["firing chat gpt-4o", "firing plan trip", "merged chat gpt-4o"]);
  expect(await t.followed(t.receiver.received[0].json.data.link)).toEqual(["plan trip", 12]);
});

test("of two agents that share an alert, the first to end gets its own, and the other keeps the shared one", async () => {
  const t = await start();
  const [first, second] = [t.run("plan trip"), t.run("book hotel")];
  await first.calls(12);
  await second.calls(12);
  await t.tick(125);
  await first.end();
  await t.tick();
  await second.end();
  await t.tick();
  expect(t.told()).toEqual(["firing chat gpt-4o", "firing plan trip"]);
  expect((await t.incidents()).map(({ title }) => title).sort()).toEqual([
    "Cut-offs (book hotel)",
    "Cut-offs (plan trip)",
  ]);
});

test("where roots are never sent, a name that has stayed fires at once, also beside another", async () => {
  const t = await start();
  const orphans = (count, given) =>
    t.scope.send(Array.from({ length: count }, () => call({ parentSpanId: "1".repeat(16), ...given })));
  for (const name of ["summarize", "translate"]) {
    await orphans(40, { name, start: +t.scope.now - 1_200_000 });
    await orphans(12, { name, start: +t.scope.now - 3000, finish: "length" });
    await t.tick(1);
  }
  expect(t.told()).toEqual(["firing summarize", "firing translate"]);
});

test("an issue opens once the operation is known, or once the run is given up on", async () => {
  const t = await start();
  const [ending, crashing] = [t.run("plan trip"), t.run("book hotel")];
  await ending.calls(2);
  await crashing.calls(2, { model: "o3" });
  await ending.endStep();
  expect([await t.issues(), await hasWaitingTrouble(t.scope, parseFilter(""))]).toEqual([[], true]);
  await ending.end();
  expect(await t.issues()).toEqual(["plan trip"]);
  await settleTraces(ingest.db, new Date(+t.scope.now + 360_000));
  expect((await t.issues()).sort()).toEqual(["chat o3", "plan trip"]);
  expect(await hasWaitingTrouble(t.scope, parseFilter(""))).toBe(false);
});

test.each([
  ["an agent's name on the call", { attributes: { "gen_ai.agent.name": "planner" } }, "planner"],
  ["a request from a caller that reports elsewhere", { name: "POST /chat", kind: 2 }, "POST /chat"],
  ["a message from one", { name: "process orders", kind: 5 }, "process orders"],
])("%s needs no root", async (_, given, operation) => {
  const t = await start();
  await t.run("plan trip").calls(12, given);
  await t.tick(1);
  expect([t.told(), await t.issues()]).toEqual([[`firing ${operation}`], [operation]]);
});

test("an alert follows a dozen runs", async () => {
  const t = await start();
  const runs = Array.from({ length: 12 }, () => t.run("plan trip"));
  for (const run of runs) await run.calls(1);
  await t.tick(125);
  for (const run of runs) await run.end();
  await t.tick();
  expect(await t.incidents()).toMatchObject([{ title: "Cut-offs (plan trip)", state: "open" }]);
});
