import { expect, test } from "vitest";
import { listIncidents } from "@/db/alerts/incidents";
import { findRule } from "@/db/alerts/rules";
import { settleTraces } from "@/db/ingest/settle";
import { listTraces } from "@/db/traces/trace-list";
import { completeRule } from "@/lib/alerts/schemas/rule";
import { MINUTE_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { previewRule } from "./history";

const ingest = await createTestIngest();
const UNREPORTED = { attributes: { "gen_ai.response.finish_reasons": [] } };

async function start(fields?: object) {
  const t = await startAlertingTest(ingest);
  const rule = await t.addRule({ metric: "bad_run_rate", ...fields });
  t.scope.now = new Date(+t.scope.now + 5000);
  const last = () => t.receiver.received.at(-1).json.data;
  return {
    ...t,
    last,
    rule: () => findRule(t.scope, rule.id),
    preview: () => previewRule(t.scope, rule),
    linked: async () => (await listTraces(t.scope, parseFilter(new URL(last().link).search), { limit: 500 })).traces,
    /** Runs that ended a second ago, with a call for each of the options. */
    runs: (count, ...calls) =>
      t.scope.send(
        Array.from({ length: count }).flatMap((_, user) => {
          const parent = span({
            start: +t.scope.now - 4000,
            durationMs: 3000,
            attributes: { "user.id": `u${user % 3}` },
          });
          return [
            parent,
            ...calls.map((one, at) => call({ parent, start: parent.start + at * 1000, durationMs: 900, ...one })),
          ];
        }),
      ),
  };
}

test.each([
  [{}, "Ended badly 30% (6 of 20 runs)"],
  [{ group_by: "service" }, "Ended badly 30% (6 of 20 runs)"],
  [{ metric: "matching_rate", filter: "ending=truncated" }, "Truncated 30% (6 of 20 runs)"],
  [{ metric: "call_count", filter: "ending=bad", threshold: 5 }, "6 runs (Ended badly) in 5 minutes"],
])("%j counts runs in its message, link, preview and incident", async (fields, summary) => {
  const t = await start(fields);
  await t.runs(14, { failed: true }, {});
  await t.runs(6, { finish: "tool_calls" }, { finish: "length" });
  await t.tick();
  await t.tick();
  expect(t.types()).toEqual(["firing"]);
  expect(t.last()).toMatchObject({ unit: "run", count: 6, calls: 20, cause: "output_truncated" });
  expect(t.last().summary).toContain(summary);
  expect(t.last().fix_link).not.toContain("ending=");
  expect(await t.linked()).toHaveLength(6);
  expect(await t.preview()).toMatchObject({
    unit: "run",
    calls: 20,
    firings: [{ to: null }],
    sentence: expect.stringContaining("at least 10 runs"),
  });
  const [{ figures }] = (await listIncidents(t.scope, { limit: 1 })).incidents;
  expect(figures).toMatchObject({ total: { count: 6, calls: 20 }, traces: 6, users: 3, bad_runs: 6 });

  await t.runs(100, {});
  await t.tick(280);
  expect(t.types()).toEqual(["firing", "resolved"]);
});

test("a failed call pages nobody while its run may go on, and does once the wait for its root is over", async () => {
  const t = await start({ window_minutes: 1 });
  t.scope.now = new Date();
  const failed = () => call({ parent: span({ start: +t.scope.now - 3000 }), failed: true });
  await t.scope.send(Array.from({ length: 12 }, failed));
  await t.tick();
  expect([t.types(), (await t.rule()).state]).toEqual([[], "no_data"]);

  await settleTraces(ingest.db, new Date(+t.scope.now + 5 * MINUTE_MS));
  await t.tick(300);
  expect(t.last()).toMatchObject({ count: 12, calls: 12 });
  expect(await t.linked()).toHaveLength(12);
});

test("unknown endings show no health, and do not water down the known ones", async () => {
  const t = await start();
  await t.send(100, UNREPORTED);
  await t.tick();
  expect(await t.rule()).toMatchObject({ state: "no_data", reading: { cannot_judge: "endings_unknown" } });

  await t.send(6, { finish: "length" });
  await t.send(6);
  await t.tick();
  expect(t.last().summary).toContain("(6 of 112 runs), and 50% of those with a known ending (6 of 12)");
});

test.each([
  ["error_rate", "ending=failed", "measures calls"],
  ["p95_latency", "ending=any", "measures calls"],
  ["bad_run_rate", "ending=answered", "counts every bad ending"],
  ["matching_rate", "ending=any", "Say which"],
])("%s refuses %s", (metric, filter, message) => {
  expect(() => completeRule({ name: "Rule", metric, filter, threshold: 0.1 })).toThrow(message);
});
