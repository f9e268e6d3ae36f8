import { expect, test } from "vitest";
import { findIncidentDetail, listIncidents } from "@/db/alerts/incidents";
import { pruneAlertHistory } from "@/db/alerts/retention";
import { connect } from "@/db/core/connect";
import { applyRetention } from "@/db/deletion/retention";
import { DAY_MS, MINUTE_MS } from "@/lib/base/time";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { evaluateRules } from "./evaluate";
import { explainAlerts } from "./explain-alerts";
import { addNote, editIncident, openIncident } from "./incidents";

const ingest = await createTestIngest();
const CUT = { finish: "length" };

async function start() {
  const t = await startAlertingTest(ingest);
  const all = async () => (await listIncidents(t.scope, { limit: 9 })).incidents;
  const newest = async () => findIncidentDetail(t.scope, (await all())[0].id);
  const setState = async (state) =>
    editIncident(t.scope, t.context.settings, (await newest()).id, { state }, "someone");
  return { ...t, all, newest, setState };
}

test("the message and the incident name the onset, what is usual and what changed", async () => {
  const t = await start();
  await t.addRule({ window_minutes: 15 });
  const onset = +t.scope.now - 10 * MINUTE_MS;
  const spans = Array.from({ length: 700 }, (_, index) => {
    const start = +t.scope.now - (index + 1) * 6000;
    const broken = start >= onset;
    return call({
      start,
      finish: index % (broken ? 2 : 100) === (broken ? 1 : 50) ? "length" : "stop",
      resource: { "service.name": "docs", "service.version": broken ? "v42" : "v41" },
    });
  });
  await t.scope.send(spans);
  await t.tick(0);
  const { data } = t.receiver.received[0].json;
  expect(data).toMatchObject({
    since: new Date(onset).toISOString(),
    usual: 0.01,
    what_changed: expect.stringContaining("v42"),
  });
  expect(await t.newest()).toMatchObject({
    started_at: data.since,
    explanation: { findings: [{ sentence: expect.stringContaining("v42") }] },
    figures: { total: { count: 50, calls: 100 }, traces: 50 },
  });
});

test("the first step is the one that fits the calls", async () => {
  const t = await start();
  await t.addRule();
  await t.send(10, { ...CUT, attributes: { "gen_ai.usage.reasoning.output_tokens": 250 } });
  await t.tick();
  expect(t.receiver.received[0].json.data.first_step).toMatch(/^If reasoning used the budget/);
});

test("when the explanation's queries fail, the message still goes and the incident says so", async () => {
  const t = await start();
  await t.addRule();
  await t.send(10, CUT);
  await evaluateRules(t.context, t.scope.now);
  const closed = connect(ingest.db.url);
  await closed.close();
  await explainAlerts({ ...t.context, db: { ...ingest.db, reader: closed.reader } }, t.scope.now);
  await t.deliver();
  expect(t.receiver.received[0].json.data).toMatchObject({ count: 10, what_changed: null });
  expect((await t.newest()).explanation).toMatchObject({ rise: null, incomplete: true });
});

test("related rules share an incident, which resolves when the last of them does", async () => {
  const t = await start();
  await t.addRule({ threshold: 0.5 });
  await t.addRule({ threshold: 0.1, severity: "critical" });
  await t.addRule({ metric: "blocked_rate", threshold: 0 });
  await t.send(20, CUT);
  await t.send(1, { finish: "content_filter" });
  await t.tick();
  const states = async () =>
    (await t.all()).map(({ cause, state, severity }) => `${cause} ${state} ${severity}`).sort();
  await t.send(50);
  await t.tick();
  expect(await states()).toEqual(["output_truncated open critical", "provider_refusal open warning"]);
  await t.send(200);
  await t.tick();
  expect(await states()).toEqual(["output_truncated resolved critical", "provider_refusal open warning"]);
});

test("acknowledging stops reminders, and after resolving by hand only new calls fire again", async () => {
  const t = await start();
  await t.addRule({ repeat_minutes: 1 });
  await t.send(10, CUT);
  await t.tick();
  await t.setState("acknowledged");
  await t.tick(90);
  await addNote(t.scope, (await t.newest()).id, "Rolled back", "someone");
  await t.setState("resolved");
  await t.tick();
  expect(t.types()).toEqual(["firing", "resolved"]);
  expect((await t.newest()).timeline.map(({ kind }) => kind)).toEqual([
    "alert_fired",
    "acknowledged",
    "note",
    "alert_resolved",
    "resolved",
  ]);
  await expect(t.setState("acknowledged")).rejects.toThrow("already resolved");

  await t.send(12, CUT);
  await t.tick();
  expect(t.receiver.received[2].json.data.count).toBe(12);
  expect((await t.all()).map(({ state }) => state)).toEqual(["open", "resolved"]);
});

test("an alert joins an incident that was opened by hand, and leaves its resolving to a person", async () => {
  const t = await start();
  await t.addRule();
  await openIncident(t.scope, { title: "Short answers", severity: "info", filter: "outcome=truncated" }, "someone");
  await t.send(10, CUT);
  await t.tick();
  await t.send(100);
  await t.tick();
  expect(await t.all()).toMatchObject([{ title: "Short answers", state: "open", cause: "output_truncated" }]);
  expect((await t.newest()).alerts).toMatchObject([{ resolution: "recovered" }]);
});

test("its figures outlive the spans, open or resolved, and it is kept for 13 months", async () => {
  const t = await start();
  await t.addRule();
  await t.send(10, { ...CUT, attributes: { "user.id": "u1" } });
  await t.tick();
  const { figures } = await t.newest();
  expect(figures).toMatchObject({ total: { count: 10 }, users: 1, reached_user: 10 });

  await ingest.db.writer`update projects set retention_days = 1 where id = ${t.scope.project.id}`;
  const projects = [
    { ...t.scope.project, retentionDays: 1 },
    { ...t.scope.project, id: 1, retentionDays: 0 },
  ];
  await applyRetention(ingest.db, projects, new Date(+t.scope.now + 3 * DAY_MS));
  expect(await ingest.db.reader`select from entries where project_id = ${t.scope.project.id}`).toHaveLength(0);
  await t.tick(3 * 86_400);
  await t.setState("resolved");
  await t.tick();
  expect((await t.newest()).figures).toEqual(figures);

  await pruneAlertHistory(ingest.db, new Date(+t.scope.now + 396 * DAY_MS));
  expect(await t.all()).toHaveLength(1);
  await pruneAlertHistory(ingest.db, new Date(+t.scope.now + 398 * DAY_MS));
  expect(await t.all()).toHaveLength(0);
});

test("pages of incidents neither skip nor repeat those opened at one moment", async () => {
  const t = await start();
  for (const title of "abc") await openIncident(t.scope, { title, severity: "info", filter: "" }, null);
  const first = await listIncidents(t.scope, { limit: 2 });
  const second = await listIncidents(t.scope, { limit: 2, cursor: first.next_cursor });
  expect([...first.incidents, ...second.incidents].map(({ title }) => title).sort()).toEqual(["a", "b", "c"]);
  expect(second.next_cursor).toBeNull();
});
