import { expect, test } from "vitest";
import { MINUTE_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { addNote } from "@/server/alerts/incidents";
import { loadSpanView } from "@/server/traces/trace-view";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { rowsHolding } from "@/testing/search-tables";
import { call, span } from "@/testing/spans";
import { callMetrics } from "../counts/call-counts";
import { syncIssues } from "../counts/sync-issues";
import { getTrace } from "../traces/trace-detail";
import { deleteTraces } from "./delete-traces";
import { runSweeps, sweepProject } from "./sweep";
import { countUserTraces, DELETED_USER, deleteUserTraces } from "./user";

const ingest = await createTestIngest();
const { db, newProject } = ingest;
const day = parseFilter("range=24h");
const by = (id) => ({ attributes: { "user.id": id } });

test("a user is found on any span, under any key, on the resource, and with spaces around the id", async () => {
  const scope = await newProject();
  const root = span();
  const others = [call(by("grace2")), call({ attributes: { "user.id": "bob", "session.id": "grace" } })];
  await scope.send([
    ...[root, call({ parent: root }), span({ parent: root, ...by("grace") })],
    call(by(" grace\n")),
    call({ attributes: { "user.id": "bob", "enduser.id": "grace" } }),
    call({ resource: { "service.name": "desktop", "user.id": "grace" }, ...by("bob") }),
    ...others,
  ]);
  expect(await countUserTraces(scope, "grace ")).toBe(4);
  expect(await deleteUserTraces(scope, " grace")).toBe(4);
  expect((await callMetrics(scope, day)).calls).toBe(others.length);
  expect(await rowsHolding(db, "desktop")).toEqual({});
});

test("the id leaves every table, and no reminder carries it", async () => {
  const ID = "ada+canary@example.com";
  const t = await startAlertingTest(ingest);
  await t.addRule({ window_minutes: 15, threshold: 0.1, repeat_minutes: 5 });
  const own = await t.addRule({ name: `Watch ${ID}`, filter: `user=${encodeURIComponent(ID)}`, window_minutes: 15 });
  const at = (index, everyMs) => +t.scope.now - (index + 1) * everyMs;
  await t.scope.send([
    ...Array.from({ length: 700 }, (_, index) => call({ start: at(index, 6000), ...by(`u${index % 50}`) })),
    ...Array.from({ length: 60 }, (_, index) => call({ start: at(index, 9000), finish: "length", ...by(ID) })),
    call({ name: "ada-canary-task", start: at(0, 1000), finish: "content_filter", ...by(ID) }),
  ]);
  await t.tick(0);
  await t.scope.fold();
  await syncIssues(db);
  const [incident] = await db.writer`select id from incidents where project_id = ${t.scope.project.id}`;
  await addNote(t.scope, incident.id, `Wrote to ${ID}.`, "someone");
  expect(t.receiver.received.some(({ json }) => json.data.what_changed?.includes(ID))).toBe(true);
  expect(Object.keys(await rowsHolding(db, "canary"))).toEqual(
    expect.arrayContaining(["alerts", "alert_rules", "deliveries", "incidents", "incident_events", "issues", "series"]),
  );

  expect(await deleteUserTraces(t.scope, ID)).toBe(61);
  expect(await rowsHolding(db, "canary")).toEqual({});
  const [{ filter }] = await db.writer`select filter from alert_rules where id = ${own.id}`;
  expect(parseFilter(filter).user).toEqual([DELETED_USER]);

  const before = t.receiver.received.length;
  t.scope.now = new Date(+t.scope.now + 6 * MINUTE_MS);
  await t.send(100, { finish: "length" });
  await t.tick();
  const later = t.receiver.received.slice(before).map(({ json }) => json);
  expect(later.some(({ data }) => data.reminder)).toBe(true);
  expect(JSON.stringify(later)).not.toContain("canary");
});

test("an id that is a small number is removed only where it is the user's", async () => {
  const t = await startAlertingTest(ingest);
  const { id } = await t.addRule({
    name: "10 cut-offs for user 10, not user 100",
    filter: "user=10&user=100&release=10",
  });
  await deleteUserTraces(t.scope, "10");
  const [rule] = await db.writer`select name, filter from alert_rules where id = ${id}`;
  expect(rule.name).toBe(`10 cut-offs for user ${DELETED_USER}, not user 100`);
  expect(parseFilter(rule.filter)).toMatchObject({ user: [DELETED_USER, "100"], release: ["10"] });
});

test("a deleted trace's names are swept, and count again when they come back, even during a sweep", async () => {
  const scope = await newProject();
  const rare = () => call({ name: "rare-name", finish: "length", resource: { "service.name": "rare-service" } });
  const first = rare();
  await scope.send([first]);
  await deleteTraces(db, scope.project.id, [first.traceId]);
  await runSweeps(db, new Date(Date.now() + MINUTE_MS));
  expect(await rowsHolding(db, "rare-")).toEqual({});

  for (let round = 0; round < 15; round++) {
    const again = rare();
    const afterQueries = async () => {
      for (let query = 0; query < round * 2; query++) await db.reader`select`;
      await scope.send([again]);
    };
    await Promise.all([sweepProject(db, scope.project.id, scope.now), afterQueries()]);
    expect((await callMetrics(scope, parseFilter("service=rare-service"))).calls).toBe(1);
    expect((await getTrace(scope, again.traceId)).service).toBe("rare-service");
    await deleteTraces(db, scope.project.id, [again.traceId]);
  }
});

test("a deleted long trace is not served from memory", async () => {
  const scope = await newProject();
  const root = span();
  await scope.send([root, ...Array.from({ length: 600 }, () => call({ parent: root }))]);
  expect(await loadSpanView(scope, root.traceId, root.spanId)).not.toBeNull();
  await deleteTraces(db, scope.project.id, [root.traceId]);
  expect(await loadSpanView(scope, root.traceId, root.spanId)).toBeNull();
});
