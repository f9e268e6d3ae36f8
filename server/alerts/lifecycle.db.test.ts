import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { findIncidentDetail, listIncidents } from "@/db/alerts/incidents";
import { outdateSeries } from "@/db/counts/series";
import { parseFilter } from "@/lib/model/filter";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { previewRule } from "./history";
import { editIncident } from "./incidents";
import { incidentsLinkingTo } from "./linked-incidents";
import { editRule, removeRule } from "./rules";

const ingest = await createTestIngest();
const CUT = { finish: "length" };
const failed = (type: string) => ({ failed: true, attributes: { "error.type": type } });
const from = (service: string) => ({ resource: { "service.name": service } });

async function start() {
  const t = await startAlertingTest(ingest);
  const all = async () => (await listIncidents(t.scope, { limit: 20 })).incidents;
  const sent = () => t.receiver.received.map(({ json }) => json.data);
  return {
    ...t,
    all,
    sent,
    settings: t.context.settings,
    story: () => sent().map((one) => one.resolution ?? "firing"),
  };
}

test("each alert's incident is about its cause and calls", async () => {
  const t = await start();
  await t.addRule({ name: "p95", metric: "p95_latency", threshold: 5000 });
  await t.addRule({ name: "All" });
  await t.addRule({ name: "Runs", metric: "bad_run_rate" });
  await t.addRule({ name: "Each", group_by: "service" });
  await t.send(30, { durationMs: 9000, ...from("slow") });
  await t.send(100, { ...CUT, ...from("a") });
  await t.send(10, { ...CUT, ...from("b") });
  await t.tick();
  const incidents = await Promise.all((await t.all()).map(({ id }) => findIncidentDetail(t.scope, id)));
  const names = incidents.map(({ alerts }) => `${alerts.map((one) => one.rule_name + one.group).sort()}`);
  expect(names.sort()).toEqual(["All,Eacha,Runs", "Eachb", "p95"]);
  for (const { cause, alerts } of incidents) for (const alert of alerts) expect(alert.cause).toBe(cause);
});

test("an incident follows its alert to another cause", async () => {
  const t = await start();
  await t.addRule({ metric: "error_rate" });
  await t.send(10, failed("RateLimitError"));
  await t.tick();
  await t.send(50, failed("AuthenticationError"));
  await t.tick();
  expect(await t.all()).toMatchObject([{ cause: "auth" }]);
});

test("an alert whose cause changes leaves the incident that another alert holds to the old one", async () => {
  const t = await start();
  await t.addRule({ name: "Limits", metric: "matching_rate", filter: "cause=rate_limit", threshold: 0.1 });
  await t.addRule({ name: "Failures", metric: "error_rate", repeat_minutes: 1 });
  await t.send(10, failed("RateLimitError"));
  await t.tick();
  expect(await t.all()).toHaveLength(1);
  await t.send(50, failed("AuthenticationError"));
  await t.tick(60);
  const causes = new Map((await t.all()).map(({ id, cause }) => [id, cause]));
  expect(t.sent().map(({ cause }) => cause)).toEqual(["rate_limit", "rate_limit", "auth"]);
  for (const { incident_id, cause } of t.sent()) expect(causes.get(incident_id)).toBe(cause);
});

test("the Traces link of every message leads to its own incident", async () => {
  const t = await start();
  await t.addRule({ group_by: "service" });
  await t.addRule({ metric: "bad_run_rate" });
  for (const [count, finish] of [
    [20, "length"],
    [100, "stop"],
    [40, "length"],
  ] as const) {
    for (const service of ["a", "b"]) await t.send(count, { finish, ...from(service) });
    await t.tick();
  }
  expect(t.sent()).toHaveLength(9);
  for (const { link, incident_id } of t.sent()) {
    const incidents = await incidentsLinkingTo(t.scope, parseFilter(new URL(link).searchParams));
    expect(incidents.map(({ id }) => id)).toEqual([incident_id]);
  }
});

test("an incident outlives one of its rules, ends with the last, and takes no later alert", async () => {
  const t = await start();
  const rules = [await t.addRule(), await t.addRule({ threshold: 0.5 })];
  await t.send(10, CUT);
  await t.tick();
  await removeRule(t.scope, t.settings, rules[0].id);
  await editIncident(t.scope, t.settings, (await t.all())[0].id, { state: "acknowledged" }, null);
  await editRule(t.scope, t.settings, rules[1].id, { enabled: false });
  await t.addRule();
  await t.tick();
  expect(await t.all()).toMatchObject([{ state: "open" }, { state: "resolved", resolution: "rule_changed" }]);
});

test("a new threshold that is breached too sends nothing, and the alert can still recover", async () => {
  const t = await start();
  const rule = await t.addRule();
  await t.send(10, CUT);
  await t.tick();
  await editRule(t.scope, t.settings, rule.id, { threshold: 0.5 });
  await t.tick();
  expect([t.story(), await t.all()]).toMatchObject([["firing"], [{ state: "open", threshold: 0.5 }]]);
  await t.send(20);
  await t.tick();
  expect(t.sent()[1]).toMatchObject({ resolution: "recovered", threshold: 0.5 });
});

test.each([{ group_by: "model" }, { filter: "model=old" }, { group_by: "model", metric: "bad_run_rate" }])(
  "%j ends when its traffic moves to another model, and fires on its next burst",
  async (fields) => {
    const t = await start();
    const rule = await t.addRule(fields);
    await t.send(10, { ...CUT, model: "old" });
    for (let minute = 0; minute < 7; minute++) {
      await t.tick(60);
      await t.send(10, { model: "new" });
    }
    expect([t.story(), await t.all()]).toMatchObject([["firing", "no_traffic"], [{ resolution: "no_traffic" }]]);
    await t.send(10, { ...CUT, model: "old" });
    await t.tick();
    expect(t.story()).toEqual(["firing", "no_traffic", "firing"]);
    if (rule.group_by) expect((await previewRule(t.scope, rule)).firings).toHaveLength(2);
  },
);

test("dead ingest ends nothing, and hides no later burst", async () => {
  const t = await start();
  await t.addRule({ group_by: "model" });
  await t.send(10, { ...CUT, start: +t.scope.now - 40_000 });
  await t.send(10, { model: "other" });
  for (const seconds of [15, 260, 60, 3600]) await t.tick(seconds);
  expect(t.story()).toEqual(["firing"]);
  await t.send(10, CUT);
  await t.tick();
  await t.tick();
  expect(t.story()).toEqual(["firing", "no_traffic", "firing"]);
});

test.each([
  [2, ["firing", "no_traffic"]],
  [9, ["firing"]],
])("after an hour, %i bad calls a window where there were 12: %j", async (count, story) => {
  const t = await start();
  await t.addRule();
  await t.send(12, CUT);
  await t.tick();
  await t.tick(3600);
  await t.send(1, { ...CUT, start: +t.scope.now - 200_000 });
  await t.send(count - 1, CUT);
  await t.tick();
  expect(t.story()).toEqual(story);
});

test("a silent group is given up once it is no longer expected", async () => {
  const t = await start();
  await t.addRule({ metric: "silence", group_by: "model", min_calls: 1, repeat_minutes: 0 });
  await t.send(1);
  await t.tick(600);
  await t.tick(26 * 3600);
  expect(t.story()).toEqual(["firing", "no_traffic"]);
});

test("an alert under an operation's former name does not fire again under the new one", async () => {
  const t = await start();
  await t.addRule({ group_by: "operation" });
  await t.send(10, { ...CUT, name: "before" });
  await t.tick();
  await ingest.db.writer`
    update series set former_operation = operation, operation = 'after' where project_id = ${t.scope.project.id}`;
  await outdateSeries(ingest.db.writer, t.scope.project.id);
  await t.tick();
  expect(t.sent().map(({ group }) => group)).toEqual(["before"]);
});

test("the upgrade ends the incidents that lost their rule, but not those reopened or still firing", async () => {
  const t = await start();
  const rules = [];
  for (const name of ["lost", "reopened", "firing"]) {
    rules.push(await t.addRule({ name, filter: `service=${name}` }));
    await t.send(10, { ...CUT, ...from(name) });
  }
  await t.tick();
  for (const { id } of rules.slice(0, 2)) await removeRule(t.scope, t.settings, id);
  const { id } = (await t.all()).find(({ title }) => title === "reopened");
  await editIncident(t.scope, t.settings, id, { state: "open" }, null);
  await ingest.db.writer`update incidents set state = 'open', resolved_at = null`;
  await ingest.db.writer`alter table incidents drop column resolution`;
  const folder = "db/migrations/";
  const file = readdirSync(folder).find((name) => name.endsWith("_incident_endings.sql"));
  await ingest.db.writer.unsafe(readFileSync(folder + file, "utf8"));
  const states = (await t.all()).map(({ title, state, resolution }) => `${title} ${state} ${resolution}`);
  expect(states.sort()).toEqual(["firing open null", "lost resolved rule_changed", "reopened open null"]);
});
