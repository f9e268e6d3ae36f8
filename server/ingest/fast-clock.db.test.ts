import { expect, test } from "vitest";
import { callMetrics } from "@/db/counts/call-counts";
import { runMetrics } from "@/db/counts/run-counts";
import { syncIssues } from "@/db/counts/sync-issues";
import { coverageReport } from "@/db/coverage/coverage";
import { TraceWriter } from "@/db/ingest/trace-writer";
import { listIssues } from "@/db/issues/list";
import { findIssue } from "@/db/issues/store";
import { countRunning } from "@/db/overview/running";
import { getTrace } from "@/db/traces/trace-detail";
import { listTraces } from "@/db/traces/trace-list";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { filterWith, parseFilter } from "@/lib/model/filter";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { actOnIssue } from "../issues/triage";
import { watchIssues } from "../issues/watch";

const ingest = await createTestIngest();
const { db, newProject } = ingest;
const FAST_MS = 10 * MINUTE_MS;
const cutOffs = (count, end) =>
  Array.from({ length: count }, () => call({ finish: "length", start: end - 1000, durationMs: 1000 }));

test.each([
  [{}, 20],
  [{ metric: "bad_run_rate" }, 20],
])("%j fires as the calls arrive, once, and its link lists them", async (rule, count) => {
  const t = await startAlertingTest(ingest);
  await t.addRule(rule);
  const calls = cutOffs(count, +t.scope.now + FAST_MS);
  await t.scope.send(calls, t.scope.now);
  await t.tick();
  expect(t.types()).toEqual(["firing"]);
  const { link } = t.receiver.received[0].json.data;

  // Sent again, and then our clock reaches the time that they were dated.
  await t.tick(360);
  expect(await t.scope.send(calls, t.scope.now)).toMatchObject({ stored: 0, duplicate: count });
  await t.send(20);
  await t.tick();
  await t.tick(240);
  expect(t.types()).toEqual(["firing", "resolved"]);
  const linked = parseFilter(new URL(link).searchParams);
  expect((await listTraces(t.scope, linked, { limit: 500 })).traces).toHaveLength(count);
});

test("a rule for stopped traffic hears a fast sender", async () => {
  const t = await startAlertingTest(ingest);
  await t.addRule({ metric: "silence", threshold: 0, min_calls: 1 });
  await t.send(20);
  await t.tick(360);
  expect(t.types()).toEqual(["firing"]);
  await t.scope.send(cutOffs(20, +t.scope.now + FAST_MS), t.scope.now);
  await t.tick();
  expect(t.types()).toEqual(["firing", "resolved"]);
});

test("one span dated 23 hours ahead does not keep a resolved issue from reopening", async () => {
  const base = await newProject();
  const at = (minutesAgo) => ({ ...base, now: new Date(+base.now - minutesAgo * MINUTE_MS) });
  await base.send(Array.from({ length: 200 }, () => call({ start: +at(200).now })));
  await base.send(cutOffs(1, +base.now + 23 * HOUR_MS - 60 * MINUTE_MS), at(60).now);
  await syncIssues(db);
  const [{ id, lastSeen }] = (await listIssues(base, filterWith(), { limit: 1 })).issues;
  expect(+at(60).now - +lastSeen).toBe(1000);

  await actOnIssue(at(50), await findIssue(base, id), { state: "resolved", fix: { kind: "now" } }, "Ann");
  await base.send(cutOffs(100, +at(20).now));
  await syncIssues(db);
  await watchIssues(db, [base.project], base.now);
  expect((await findIssue(base, id)).triage).toMatchObject({ state: "open", rise: { reason: "regressed" } });
});

test("a service's spans move together, other services stay, and deriving again changes nothing", async () => {
  const scope = await newProject();
  const now = +scope.now;
  const root = span({ start: now - 9000, durationMs: 8000, resource: { "service.name": "gateway" } });
  const fast = { parent: root, resource: { "service.name": "worker" }, durationMs: 1000 };
  const first = call({ ...fast, start: now + FAST_MS - 8000, failed: true });
  const second = call({ ...fast, start: now + FAST_MS - 6000 });
  await scope.send([first], new Date(now - 3000));
  await scope.send([second, root], new Date(now - 1000));
  await TraceWriter.run(db, scope.project.id, async (writer) => writer.refresh(await writer.open([root.traceId])));

  const trace = await getTrace(scope, root.traceId);
  expect(trace.spans.map(({ span }) => span.startUs / 1000 - now)).toEqual([-9000, -4000, -2000]);
  expect(trace).toMatchObject({ ending: "answered", durationMs: 8000 });
  const past = filterWith({ time: { from: new Date(now - MINUTE_MS), to: scope.now } });
  expect((await callMetrics(scope, past)).calls).toBe(2);
  expect((await listTraces(scope, { ...past, q: second.spanId }, { limit: 5 })).traces).toHaveLength(1);
  const { fastClocks, lastSpanTime } = await coverageReport(scope, filterWith());
  expect(fastClocks).toMatchObject([{ value: "10 min", count: 2, services: ["worker"] }]);
  expect(+lastSpanTime).toBeLessThan(now);
});

test("a run without its root is finished five minutes after it arrived", async () => {
  const scope = await newProject();
  const arrival = new Date(+scope.now - 6 * MINUTE_MS);
  await scope.send([call({ parent: span(), start: +arrival + 23 * HOUR_MS })], arrival);
  expect(await countRunning(scope, filterWith())).toMatchObject({ count: 0 });
  expect(await runMetrics(scope, filterWith())).toMatchObject({ runs: 1 });
});

test.each([
  ["whole", 10],
  ["in pieces", 20],
])(
  "a trace that is dated just past midnight and comes %s lands on the day before, which had no spans",
  async (how, daysAgo) => {
    const scope = await newProject();
    const midnight = +floorTo(+scope.now - daysAgo * DAY_MS, DAY_MS);
    const root = span({ start: midnight + MINUTE_MS, durationMs: 2000 });
    const cutOff = call({ parent: root, start: midnight + MINUTE_MS, durationMs: 1000, finish: "length" });
    if (how === "in pieces") await scope.send([root], new Date(midnight + 2 * MINUTE_MS));
    await scope.send([root, cutOff], new Date(midnight - FAST_MS));
    const dayBefore = filterWith({ time: { from: new Date(midnight - DAY_MS), to: new Date(midnight) } });
    expect((await callMetrics(scope, dayBefore)).calls).toBe(1);
  },
);

test("a clock that is under a minute ahead is left alone", async () => {
  const scope = await newProject();
  const one = call({ start: +scope.now + 30_000 });
  await scope.send([one], scope.now);
  expect(+(await getTrace(scope, one.traceId)).startTime).toBe(one.start);
  expect((await coverageReport(scope, filterWith())).fastClocks).toEqual([]);
});
