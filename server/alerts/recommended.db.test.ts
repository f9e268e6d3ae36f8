import { expect, test } from "vitest";
import { listRules } from "@/db/alerts/rules";
import { DAY_MS, MINUTE_MS } from "@/lib/base/time";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { previewRule } from "./history";
import { editIncident } from "./incidents";
import { addRecommendedRules } from "./rules";

const ingest = await createTestIngest();
const DAY = DAY_MS / MINUTE_MS;
const UNREPORTED = { attributes: { "gen_ai.response.finish_reasons": [] } };
const OVERLOADED = { failed: true, attributes: { "http.response.status_code": 529 } };

async function start() {
  const t = await startAlertingTest(ingest);
  await addRecommendedRules(t.scope);
  const rule = async (name: string) => (await listRules(t.scope)).find((one) => one.name === name);
  return {
    ...t,
    rule,
    previewed: async (name: string) => (await previewRule(t.scope, await rule(name))).firings.length,
    heard: () => t.receiver.received.map(({ json }) => `${json.type.replace("alert.", "")} ${json.data.rule_name}`),
    /** Three calls a minute, from and to so many minutes ago. */
    steady: (from: number, to: number, options: (index: number) => object = () => ({})) =>
      t.scope.send(
        Array.from({ length: (from - to) * 3 }, (_, index) =>
          call({ start: +t.scope.now - from * MINUTE_MS + index * 20_000, ...options(index) }),
        ),
      ),
    /** Long enough for exporters, and for a recovery to hold. */
    settle: async () => {
      await t.tick(60);
      await t.tick(310);
    },
  };
}

test.each([
  ["Error rate", OVERLOADED],
  ["Error rate", { failed: true }],
  ["Truncated rate", { finish: "length" }],
  ["Blocked rate", { finish: "content_filter" }],
])("%s alone pages when 300 of 300 calls end as %j, and no rule when the burst is over", async (name, options) => {
  const t = await start();
  await t.send(300, options);
  await t.settle();
  expect((await t.rule("Bad run rate")).state).toBe("firing");
  await t.tick(1800);
  await t.tick(1800);
  expect(t.heard()).toEqual([`firing ${name}`]);
});

test("runs that end badly page although every call is fine", async () => {
  const t = await start();
  const runs = Array.from({ length: 80 }, () =>
    span({ start: +t.scope.now - 5000, attributes: { "lastword.ending": "step_limit" } }),
  );
  await t.scope.send(runs.flatMap((parent) => [parent, call({ parent })]));
  await t.settle();
  expect(t.heard()).toEqual(["firing Bad run rate"]);
});

test.each([
  ["after hours of reporting", 180, UNREPORTED],
  ["in a project that is minutes old", 25, UNREPORTED],
  ["with every call at its limit", 180, { ...UNREPORTED, finish: "length" }],
])("endings that stop being reported page once, %s", async (_, minutes, options) => {
  const t = await start();
  await t.steady(minutes, 2);
  await t.send(100, options);
  await t.settle();
  expect(t.heard()).toEqual(["firing Outcomes no longer reported"]);
});

test("a sender that never reported endings pages nobody, and is not shown as healthy", async () => {
  const t = await start();
  await t.steady(120, 0, () => UNREPORTED);
  await t.settle();
  expect(t.heard()).toEqual([]);
  expect(await t.rule("Outcomes no longer reported")).toMatchObject({
    state: "no_data",
    reading: { cannot_judge: "not_unusual" },
  });
  expect(await t.previewed("Outcomes no longer reported")).toBe(0);
});

test("where a third never report, a loss of the rest fires, and ends at a third again", async () => {
  const t = await start();
  const aThird = (index: number) => (index % 3 === 0 ? UNREPORTED : {});
  await t.steady(180, 0, aThird);
  await t.tick(60);
  expect(t.heard()).toEqual([]);
  await t.send(200, UNREPORTED);
  await t.tick(60);
  t.scope.now = new Date(+t.scope.now + 40 * MINUTE_MS);
  await t.steady(40, 0, aThird);
  await t.settle();
  expect(t.heard()).toEqual(["firing Outcomes no longer reported", "resolved Outcomes no longer reported"]);
  expect(await t.previewed("Outcomes no longer reported")).toBe(1);
});

test("steady traffic that stops pages once, however long it stays away, and resolves when it is back", async () => {
  const t = await start();
  await t.steady(DAY + 60, DAY - 120);
  await t.steady(120, 0);
  for (const seconds of [60, 1900, 5 * 3600]) await t.tick(seconds);
  expect(t.heard()).toEqual(["firing Traffic stopped"]);
  expect(await t.previewed("Traffic stopped")).toBe(1);
  await t.send(5);
  await t.settle();
  expect(t.heard()).toEqual(["firing Traffic stopped", "resolved Traffic stopped"]);
});

test("a stop that was resolved by hand does not page again", async () => {
  const t = await start();
  await t.steady(DAY + 60, DAY - 360);
  await t.steady(120, 35);
  await t.tick();
  await editIncident(
    t.scope,
    t.context.settings,
    t.receiver.received[0].json.data.incident_id,
    { state: "resolved" },
    null,
  );
  for (let round = 0; round < 8; round++) await t.tick(1900);
  expect(t.heard()).toEqual(["firing Traffic stopped", "resolved Traffic stopped"]);
});

test("an outage that spoils agents' runs makes one page and one all-clear, though the runs recover later", async () => {
  const t = await start();
  for (let minute = 0; minute < 60; minute += 4) {
    const runs = Array.from({ length: 12 }, (_, index) => {
      const failed = minute >= 8 && minute < 20 && index < 10;
      const parent = span({ start: +t.scope.now - 5000, durationMs: 4000, failed });
      const steps = [0, 1000].map((at) =>
        call({ parent, start: parent.start + at, durationMs: 900, finish: "tool_calls" }),
      );
      return [
        parent,
        ...steps,
        call({ parent, start: parent.start + 2000, durationMs: 900, ...(failed && OVERLOADED) }),
      ];
    });
    await t.scope.send(runs.flat());
    await t.tick(240);
  }
  expect(t.heard()).toEqual(["firing Error rate", "resolved Error rate"]);
  expect(await t.rule("Bad run rate")).toMatchObject({ state: "ok" });
});

test.each([
  ["never had a call", [], false],
  ["has had one busy day", [[600, 35]], false],
  ["has been idle since yesterday", [[DAY, DAY - 180]], false],
  [
    "is tried now and then",
    [
      [175, 160],
      [50, 35],
    ],
    false,
  ],
  [
    "stopped about now yesterday too",
    [
      [DAY + 180, DAY + 10],
      [180, 35],
    ],
    false,
  ],
  [
    "was busy at this time yesterday",
    [
      [DAY + 60, DAY - 90],
      [180, 35],
    ],
    true,
  ],
  [
    "was quiet on this day last week",
    [
      [7 * DAY + 90, 7 * DAY + 35],
      [DAY + 60, DAY - 90],
      [180, 35],
    ],
    false,
  ],
])("a silent project that %s: %j pages: %s", async (_, stretches, pages) => {
  const t = await start();
  for (const [from, to] of stretches) await t.steady(from, to);
  await t.tick();
  expect(t.heard()).toEqual(pages ? ["firing Traffic stopped"] : []);
});

test("a project with the rules for chips gains the rest, and one fault still pages once", async () => {
  const t = await startAlertingTest(ingest);
  for (const { name, metric } of (await listRules((await start()).scope)).slice(0, 5))
    await t.addRule({ name, metric, threshold: 0.05, window_minutes: 30, min_calls: 60, for_minutes: 2 });
  const added = await addRecommendedRules(t.scope);
  expect(added.map(({ name }) => name)).toEqual([
    "Error rate",
    "Bad run rate",
    "Outcomes no longer reported",
    "Traffic stopped",
  ]);
  expect(await addRecommendedRules(t.scope)).toEqual([]);
  await t.send(100, { finish: "length" });
  await t.tick(60);
  await t.tick(180);
  expect((await listRules(t.scope)).filter(({ state }) => state === "firing")).toHaveLength(2);
  expect(t.types()).toEqual(["firing"]);
});
