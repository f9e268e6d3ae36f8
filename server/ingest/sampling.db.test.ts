import { describe, expect, test } from "vitest";
import { listIncidents } from "@/db/alerts/incidents";
import { findRule } from "@/db/alerts/rules";
import { callMetrics } from "@/db/counts/call-counts";
import { runMetrics } from "@/db/counts/run-counts";
import { syncIssues } from "@/db/counts/sync-issues";
import { tallyEntries } from "@/db/counts/tally";
import { coverageReport } from "@/db/coverage/coverage";
import { deleteTraces } from "@/db/deletion/delete-traces";
import { listIssues } from "@/db/issues/list";
import { readPeriods } from "@/db/issues/periods";
import { overviewCounts } from "@/db/overview/overview";
import { callPages, tracePages } from "@/db/traces/export-pages";
import { listTraces } from "@/db/traces/trace-list";
import { faultsOf, whatChanged } from "@/db/what-changed/changes";
import { floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { CALL_COLUMNS, TRACE_COLUMNS } from "@/lib/export/columns";
import { issueRate } from "@/lib/issues/group";
import { parseFilter } from "@/lib/model/filter";
import { badRunRate } from "@/lib/model/runs";
import { messageType } from "@/lib/otlp/schema";
import { answerOf } from "@/lib/overview/answer";
import { breakdown } from "@/lib/overview/breakdown";
import { focusOf } from "@/lib/overview/focus";
import { rateTiles } from "@/lib/overview/tiles";
import { spendOf } from "@/lib/prices/cost";
import { formatShare, shareOf, sumProportions } from "@/lib/stats/proportion";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, otlpJson, span } from "@/testing/spans";
import { previewRule } from "../alerts/history";

const ingest = await createTestIngest();
const ALL = parseFilter("");
const TENTH = { traceState: "ot=th:e666" };
const FAILED = { failed: true, traceState: "ot=th:0", attributes: { "lastword.error_kind": "overloaded" } };
const calls = (count: number, given = {}) => Array.from({ length: count }, () => call(given));
const weightedCalls = async (scope) => (await callMetrics(scope, ALL)).estimates?.calls;

describe.each([
  ["ot=th", TENTH],
  ["SampleRate", { attributes: { SampleRate: 10 } }],
])("every error and a tenth of the rest, by %s", async (_, kept) => {
  const scope = await ingest.newProject();
  await scope.send([...calls(10, FAILED), ...calls(50, kept)]);
  await scope.fold();
  await scope.send(calls(49, kept));

  test("rates are 1%, and counts agree with their lists", async () => {
    const filter = parseFilter("outcome=failed");
    expect(await callMetrics(scope, filter)).toMatchObject({
      ...{ calls: 109, matching: 10, counts: { failed: 10, ok: 99 }, rates: { error_rate: 0.01 } },
      estimates: { calls: 1000, counts: { failed: 10, ok: 990 } },
    });
    expect((await listTraces(scope, filter, { limit: 500 })).traces).toHaveLength(10);
    const runs = await runMetrics(scope, parseFilter("ending=failed"));
    expect([runs.runs, runs.bad, badRunRate(runs), shareOf(runs.share)]).toEqual([109, 10, 0.01, 0.01]);
    expect((await coverageReport(scope, ALL)).sampled).toEqual([
      { service: "checkout", calls: 109, estimatedCalls: 1000 },
    ]);
  });

  test("the overview's figures are estimates", async () => {
    const { timeline, calls: tallies, runs } = await overviewCounts(scope, ALL);
    const [tile] = rateTiles(timeline, tallies.overTime, []);
    const [row] = breakdown(tallies.byModel, ["model"], focusOf({}));
    expect([tile, row, answerOf(runs, []).shares.bad].map(formatShare)).toEqual(["≈1%", "≈1%", "≈1%"]);
    expect(tile.rates.filter((rate) => rate !== null)).toEqual([0.01]);
    const spend = { usd: expect.closeTo(3.05), tokens: 980_000, unpricedTokens: 0, estimated: true };
    expect([spendOf(tallies.byModel), spendOf(runs)]).toEqual([spend, spend]);
  });

  test("an issue's rate is 1%, also where its fix is judged", async () => {
    await syncIssues(ingest.db);
    const [issue] = (await listIssues(scope, ALL, { limit: 5 })).issues;
    expect([issue.calls, issue.totalCalls, issueRate(issue)]).toEqual([10, 109, 0.01]);
    const periods = await readPeriods(scope, issue, { from: +scope.now - HOUR_MS, bucketMs: MINUTE_MS });
    expect(shareOf(sumProportions(periods))).toBe(0.01);
  });

  test.each([
    ["call", () => callPages(scope, ALL, true), CALL_COLUMNS],
    ["trace", () => tracePages(scope, ALL, { key: "time", descending: true }), TRACE_COLUMNS],
  ])("the export gives each %s's weight", async (_, pages, columns) => {
    const weights = [];
    for await (const page of pages()) weights.push(...page.map(columns.weight));
    expect([weights.length, weights.reduce((sum, weight) => sum + weight)]).toEqual([109, 1000]);
  });
});

test("unsampled traffic has no estimates, whether or not it says so", async () => {
  const scope = await ingest.newProject();
  await scope.send([call(), call({ traceState: "ot=th:0" }), call({ attributes: { SampleRate: 1 } })]);
  expect(await callMetrics(scope, ALL)).toMatchObject({ calls: 3, estimates: null });
  expect(
    await ingest.db.reader`select from series where project_id = ${scope.project.id} and kind = 'call'`,
  ).toHaveLength(1);
});

test("a call takes its own weight, else that of an ancestor which comes later, else its resource's", async () => {
  const scope = await ingest.newProject();
  const root = span({ attributes: { SampleRate: 20 }, resource: { SampleRate: 300 } });
  await scope.send([call({ parent: root }), call({ parent: root, traceState: "ot=th:0" })]);
  expect(await weightedCalls(scope)).toBe(301);
  await scope.send([root]);
  expect(await weightedCalls(scope)).toBe(21);
  expect(await tallyEntries(scope, ALL, { by: [], unit: "run" })).toMatchObject([{ count: 1, weighted: 20 }]);
  await deleteTraces(scope.db, scope.project.id, [root.traceId]);
  expect(await weightedCalls(scope)).toBeUndefined();
});

test("the trace state is read from protobuf", async () => {
  const scope = await ingest.newProject();
  const request = JSON.parse(otlpJson([call(TENTH)]), (key, value) =>
    key.endsWith("Id") ? Buffer.from(value, "hex") : value,
  );
  const type = messageType("TraceRequest");
  await ingest.ingest.accept(scope.project, "traces", "protobuf", type.encode(type.fromObject(request)).finish());
  expect(await weightedCalls(scope)).toBe(10);
});

describe("alerts", () => {
  test.each([
    [{ metric: "error_rate", threshold: 0.05 }, "ok", 0.01],
    [{ metric: "error_rate", threshold: 0.005 }, "firing", 0.01],
    [{ metric: "bad_run_rate", threshold: 0.05 }, "ok", 0.01],
    [{ metric: "cost", threshold: 1 }, "firing", expect.closeTo(3.05)],
    [{ metric: "p95_latency", threshold: 5000 }, "ok", 1200],
    [{ metric: "call_count", threshold: 500 }, "ok", 109],
  ])("%j is %s, as in its preview", async (fields, state, value) => {
    const t = await startAlertingTest(ingest);
    const rule = await t.addRule(fields);
    t.scope.now = new Date(+t.scope.now + 5000);
    await t.send(10, { ...FAILED, durationMs: 30_000 });
    await t.send(99, TENTH);
    await t.tick();
    expect(await findRule(t.scope, rule.id)).toMatchObject({
      state,
      reading: { value, calls: 109, weighted: { calls: 1000 } },
    });
    const { firings, points } = await previewRule(t.scope, rule);
    expect([firings.length, points.at(-1).value]).toEqual([Number(state === "firing"), value]);
  });

  test("a message and an incident say that the rate is an estimate", async () => {
    const t = await startAlertingTest(ingest);
    await t.addRule({ metric: "error_rate", threshold: 0.005 });
    await t.send(10, FAILED);
    await t.send(99, TENTH);
    await t.tick();
    await t.tick(60);
    const { data } = t.receiver.received[0].json;
    expect(data).toMatchObject({ value: 0.01, count: 10, calls: 109, estimated: true });
    expect(data.summary).toContain("≈1% (10 of the 109 calls that arrived)");
    const [{ figures }] = (await listIncidents(t.scope, { limit: 1 })).incidents;
    expect(figures.points.filter(({ calls }) => calls > 0)).toMatchObject([{ value: 0.01, weighted: { calls: 1000 } }]);
  });

  test("a message on a count says how many there were before sampling", async () => {
    const t = await startAlertingTest(ingest);
    await t.addRule({ metric: "call_count", threshold: 50 });
    await t.send(99, TENTH);
    await t.tick();
    await t.tick(60);
    expect(t.receiver.received[0].json.data.summary).toContain("99 calls that arrived of about 990 in 5 minutes");
  });

  test.each([
    [2, "unknown"],
    [20, "bad"],
  ])("%i heavy failures in 40 are judged unusual or not by those that arrived", async (failed, verdict) => {
    const t = await startAlertingTest(ingest);
    const rule = await t.addRule({ metric: "error_rate", threshold: 0.02, only_if_unusual: true });
    const heavy = { attributes: { SampleRate: 1000 } };
    const earlier = { ...heavy, start: +t.scope.now - HOUR_MS };
    await t.send(99, earlier);
    await t.send(1, { ...earlier, failed: true });
    await t.send(40 - failed, heavy);
    await t.send(failed, { ...heavy, failed: true });
    await t.tick();
    const fired = Number(verdict === "bad");
    expect([t.types().length, (await previewRule(t.scope, rule)).firings.length]).toEqual([fired, fired]);
  });
});

describe("what changed", () => {
  /** 100 calls in each ten minutes of four hours, before sampling. */
  async function changeIn(plan: (isLate: boolean) => { failed: number; weight: number; failedWeight?: number }) {
    const scope = await ingest.newProject(floorTo(Date.now() - HOUR_MS, HOUR_MS));
    const spans = Array.from({ length: 24 }).flatMap((_, step) => {
      const { failed, weight, failedWeight = 1 } = plan(step >= 16);
      const given = (SampleRate: number) => ({
        start: +scope.now - (24 - step) * 10 * MINUTE_MS,
        attributes: { SampleRate },
      });
      return [
        ...calls(failed / failedWeight, { ...given(failedWeight), failed: true }),
        ...calls((100 - failed) / weight, given(weight)),
      ];
    });
    await scope.send(spans);
    return whatChanged(scope, parseFilter("outcome=failed"));
  }

  test("a sampler that is turned on is no rise", async () => {
    expect(await changeIn((isLate) => ({ failed: 4, weight: isLate ? 24 : 2 }))).toBeNull();
  });

  test("a rise is told in weighted rates, even where the sampler holds what arrives steady", async () => {
    const change = await changeIn((isLate) =>
      isLate ? { failed: 28, failedWeight: 14, weight: 4 } : { failed: 1, weight: 11 },
    );
    expect(change.sentence).toContain("from ≈1% (16 of the 160 that arrived) to ≈28% (16 of the 160 that arrived)");
  });
});

test("a release's many cut-offs come before its few errors, though more errors arrived", async () => {
  const scope = await ingest.newProject();
  const during = (release, [fromHours, toHours], count, given) =>
    Array.from({ length: count }, (_, index) =>
      call({
        start: +scope.now - (fromHours - ((fromHours - toHours) * (index + 0.5)) / count) * HOUR_MS - MINUTE_MS,
        resource: { "service.name": "checkout", "service.version": release },
        ...given,
      }),
    );
  const thinned = { attributes: { SampleRate: 20 } };
  const traffic = (release, hours, good, failed, cut) => [
    ...during(release, hours, good, thinned),
    ...during(release, hours, failed, FAILED),
    ...during(release, hours, cut, { ...thinned, finish: "length" }),
  ];
  await scope.send([...traffic("v1", [10, 1], 200, 8, 1), ...traffic("v2", [1, 0], 150, 100, 45)]);
  await scope.fold();
  await syncIssues(ingest.db);

  const rises = await faultsOf(scope, [parseFilter("ending=bad")]);
  expect(rises.map(({ during: { filter } }) => `${filter.ending}`)).toEqual(["truncated", "failed"]);
  // Whichever is asked for first, neither hides the other.
  expect(
    await faultsOf(
      scope,
      ["outcome=failed", "outcome=truncated"].map((query) => parseFilter(query)),
    ),
  ).toHaveLength(2);
  for (const sort of ["reached", "count"]) {
    const { issues } = await listIssues(scope, ALL, { limit: 5, sort });
    expect(issues.map(({ cause, calls }) => `${cause} ${calls}`)).toEqual(["output_truncated 46", "overloaded 108"]);
  }
  const { bad } = answerOf((await overviewCounts(scope, ALL)).runs, []);
  expect(bad.map(({ ending }) => ending)).toEqual(["truncated", "failed"]);
});
