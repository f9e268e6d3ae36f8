import { describe, expect, test } from "vitest";
import { listIncidents } from "@/db/alerts/incidents";
import { findRule } from "@/db/alerts/rules";
import { callMetrics } from "@/db/counts/call-counts";
import { listTraces } from "@/db/traces/trace-list";
import { MINUTE_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { previewRule } from "./history";

const ingest = await createTestIngest();
const CUT = { finish: "length" };
const UNREPORTED = { attributes: { "gen_ai.response.finish_reasons": [] } };
const UNPRICED = { model: "our-own-model" };
const from = (service: string) => ({ resource: { "service.name": service } });

async function start(fields?: object) {
  const t = await startAlertingTest(ingest);
  const rule = await t.addRule({ threshold: 0.1, min_calls: 20, ...fields });
  // Inside a minute, so that calls sent now end in the preview's last step.
  t.scope.now = new Date(+t.scope.now + 5000);
  return {
    ...t,
    rule: () => findRule(t.scope, rule.id),
    preview: () => previewRule(t.scope, rule),
    last: () => t.receiver.received.at(-1).json.data,
  };
}

describe("calls count in the window in which they ended", () => {
  test.each([
    [{ metric: "error_rate" }, 60, 0.6],
    [{ metric: "p95_latency", threshold: 30_000 }, 100, 10 * MINUTE_MS],
    [{ metric: "call_count", threshold: 50 }, 100, 100],
    [{ metric: "cost", threshold: 0.2 }, 100, expect.closeTo(0.305)],
  ])("%j, when 60 of 100 time out after ten minutes", async (fields, count, value) => {
    const t = await start(fields);
    await t.send(15, { start: +t.scope.now - 10 * MINUTE_MS });
    await t.send(60, { failed: true, start: +t.scope.now - 10 * MINUTE_MS, durationMs: 10 * MINUTE_MS });
    await t.send(40);
    await t.scope.fold();
    await t.tick();
    await t.tick(60);
    expect(t.types()).toEqual(["firing"]);
    expect(t.last()).toMatchObject({ count, calls: 100, value });
    const linked = parseFilter(new URL(t.last().link).searchParams);
    expect(linked.at).toBe("end");
    expect((await callMetrics(t.scope, linked)).matching).toBe(count);
    expect((await listTraces(t.scope, linked, { limit: 500 })).traces).toHaveLength(count);
    const { firings } = await t.preview();
    expect(firings).toHaveLength(1);
    expect(Date.parse(firings[0].from)).toBeGreaterThan(+t.scope.now - 2 * MINUTE_MS);
    const [{ figures }] = (await listIncidents(t.scope, { limit: 1 })).incidents;
    expect(figures).toMatchObject({ total: { count, at: "end" }, traces: count });
  });
});

describe("unknown never reads as healthy", () => {
  const standingFor = (SampleRate, options = {}) => ({ ...options, attributes: { ...options.attributes, SampleRate } });

  test.each([{}, { group_by: "service" }, { metric: "matching_rate", filter: "cause=output_truncated" }])(
    "%j fires on the calls with a known outcome, and gives both figures",
    async (fields) => {
      const t = await start(fields);
      await t.send(40, CUT);
      await t.send(60);
      await t.send(900, UNREPORTED);
      await t.tick();
      const figures = { value: 0.04, count: 40, calls: 1000, known: { value: 0.4, count: 40, calls: 100 } };
      expect(await t.rule()).toMatchObject({ state: "firing", reading: figures });
      expect(t.last()).toMatchObject(figures);
      expect(t.last().summary).toContain("4% (40 of 1,000 calls), and 40% of those with a known outcome (40 of 100)");
      const { firings, points } = await t.preview();
      expect([firings.length, points.at(-1).value]).toEqual([1, 0.4]);
    },
  );

  const NO_TOKENS = { attributes: { "gen_ai.usage.input_tokens": 0, "gen_ai.usage.output_tokens": 0 } };
  const AT_LIMIT = { attributes: { ...UNREPORTED.attributes, "gen_ai.usage.output_tokens": 256 } };
  test.each([
    ["a rate", {}, [[19], [200, UNREPORTED]], "endings_unknown"],
    [
      "a rate, knowing only failures",
      {},
      [
        [30, { failed: true }],
        [200, UNREPORTED],
      ],
      "endings_unknown",
    ],
    ["a rate, at the limit without a word", {}, [[50, AT_LIMIT]], "endings_unknown"],
    ["one group", { group_by: "service" }, [[50], [50, { ...UNREPORTED, ...from("mute") }]], "endings_unknown"],
    [
      "a count",
      { metric: "call_count", threshold: 9, filter: "outcome=refusal" },
      [[50], [50, UNREPORTED]],
      "endings_unknown",
    ],
    [
      "a count, where the few unknown calls stand for many",
      { metric: "call_count", threshold: 9, filter: "outcome=refusal" },
      [[100], [2, standingFor(100, UNREPORTED)]],
      "endings_unknown",
    ],
    ["a cost", { metric: "cost", threshold: 5 }, [[5], [50, UNPRICED]], "prices_unknown"],
    ["a cost with no price at all", { metric: "cost", threshold: 5 }, [[50, UNPRICED]], "prices_unknown"],
    ["a cost with no tokens", { metric: "cost", threshold: 5 }, [[50, NO_TOKENS]], "prices_unknown"],
  ])("%s cannot be judged, and its preview says so", async (_, fields, batches, cannot_judge) => {
    const t = await start(fields);
    for (const [count, options] of batches) await t.send(count, options);
    await t.tick();
    expect(await t.rule()).toMatchObject({ state: "no_data", reading: { cannot_judge } });
    expect(await t.preview()).toMatchObject({ firings: [], unjudged_hours: 1 });
  });

  test.each([
    ["enough good endings", {}, [[20], [200, UNREPORTED]]],
    ["a quiet group beside a good one", { group_by: "service" }, [[50], [3, from("quiet")]]],
    [
      "a few failures of a sender that reports no finish",
      { metric: "error_rate" },
      [
        [25, { failed: true }],
        [500, UNREPORTED],
      ],
    ],
    [
      "the same under a rule on several endings",
      { metric: "matching_rate", filter: "outcome=failed,truncated" },
      [[25, { failed: true }], [20], [500, UNREPORTED]],
    ],
  ])("it is ok with %s", async (_, fields, batches) => {
    const t = await start(fields);
    for (const [count, options] of batches) await t.send(count, options);
    await t.tick();
    expect(await t.rule()).toMatchObject({ state: "ok", reading: { cannot_judge: null } });
    expect(await t.preview()).toMatchObject({ firings: [], unjudged_hours: 0 });
  });

  test("the priced part of a cost fires it, and the message says what is left out", async () => {
    const t = await start({ metric: "cost", threshold: 0.1 });
    await t.send(50);
    await t.send(50, UNPRICED);
    await t.tick();
    expect(t.last()).toMatchObject({ unpriced_share: 0.5, summary: expect.stringContaining("50% of tokens") });
  });

  test.each([
    ["goes on when its calls are sampled and stop reporting", [[100], [1, standingFor(200, UNREPORTED)]], ["firing"]],
    [
      "ends when its calls are fixed and sampled",
      [
        [30, standingFor(10)],
        [4, UNREPORTED],
      ],
      ["firing", "resolved"],
    ],
  ])("a firing alert %s", async (_, batches, types) => {
    const t = await start();
    for (const [count, options] of [[200], [100, CUT], [4, UNREPORTED]]) await t.send(count, options);
    await t.tick(60);
    await t.tick(600);
    for (const [count, options] of batches) await t.send(count, options);
    for (let minute = 0; minute < 3; minute++) await t.tick(60);
    expect(t.types()).toEqual(types);
  });

  test.each([
    ["all endings stop", 0],
    ["a healthy service goes on reporting", 10],
  ])("a firing alert is not resolved when %s, but is once they are back", async (_, healthy) => {
    const t = await start();
    const minuteOf = async (options) => {
      await t.send(10, options);
      await t.send(healthy, from("healthy"));
      await t.tick(60);
    };
    for (let minute = 0; minute < 5; minute++) await minuteOf();
    for (let minute = 0; minute < 2; minute++) await minuteOf(CUT);
    for (let minute = 0; minute < 8; minute++) await minuteOf(UNREPORTED);
    expect(t.types()).toEqual(["firing"]);
    expect(await t.rule()).toMatchObject({ state: "firing", reading: { cannot_judge: "endings_unknown" } });
    expect((await t.preview()).firings).toMatchObject([{ to: null }]);
    for (let minute = 0; minute < 5; minute++) await minuteOf();
    expect(t.types()).toEqual(["firing", "resolved"]);
    expect((await t.preview()).firings).toMatchObject([{ to: expect.any(String) }]);
  });
});
