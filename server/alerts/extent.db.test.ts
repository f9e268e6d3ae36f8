import { expect, test } from "vitest";
import { listIncidents } from "@/db/alerts/incidents";
import { describeLength } from "@/lib/alerts/wording";
import { MINUTE_MS } from "@/lib/base/time";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { editIncident } from "./incidents";

const ingest = await createTestIngest();
const CUT = { finish: "length" };

async function start(rule: object) {
  const t = await startAlertingTest(ingest);
  await t.addRule({ window_minutes: 30, ...rule });
  const zero = +t.scope.now;
  const at = (minute: number) => zero + minute * MINUTE_MS;
  return {
    ...t,
    at,
    newest: async () => (await listIncidents(t.scope, { limit: 1 })).incidents[0],
    /** Six calls a minute, the first of which ends as its minute begins. */
    traffic: (from: number, to: number, { durationMs = 1000, ...options }: Parameters<typeof call>[0] = {}) =>
      t.scope.send(
        Array.from({ length: (to - from) * 6 }, (_, index) =>
          call({ start: at(from) + index * 10_000 - durationMs, durationMs, ...options }),
        ),
      ),
  };
}

test.each([
  [{}, CUT, 2],
  [{ threshold: 1 }, CUT, 2],
  [{}, CUT, 100],
  [{ metric: "bad_run_rate" }, CUT, 2],
  [{ metric: "p95_latency", threshold: 5000 }, { durationMs: 9000 }, 2],
  [{ metric: "call_count", threshold: 10 }, {}, 2],
])("%j with no calls before starts at the first of %j, %i minutes ago", async (rule, options, minutes) => {
  const t = await start(rule);
  await t.traffic(-minutes, 0, options);
  await t.tick(0);
  const since = new Date(t.at(-minutes)).toISOString();
  expect(t.receiver.received[0].json.data).toMatchObject({ since, usual: null });
  expect(await t.newest()).toMatchObject({ started_at: since, figures: { total: { count: minutes * 6 } } });
});

test("latency starts with the slow calls, and not with the fast ones before them", async () => {
  const t = await start({ metric: "p95_latency", threshold: 5000 });
  await t.traffic(-50, -3);
  await t.traffic(-3, 0, { durationMs: 9000 });
  await t.tick(0);
  expect(Date.parse((await t.newest()).started_at)).toBe(t.at(-3));
});

test.each([
  [{ metric: "silence" }, 45],
  [{ metric: "call_count", direction: "below", threshold: 150 }, 10],
])("%j starts when the traffic stopped", async (rule, minutes) => {
  const t = await start(rule);
  await t.traffic(-90, -minutes);
  await t.tick(0);
  expect(Date.parse(t.receiver.received[0].json.data.since)).toBe(t.at(-minutes));
});

test("it lasts as long as its bad calls, and not until its window has drained", async () => {
  const t = await start({});
  await t.traffic(-4, 0, CUT);
  await t.tick(0);
  await t.traffic(0, 25);
  await t.tick(25 * 60);
  expect(describeLength(await t.newest())).toBe("lasted 4 min");
});

test("it does not reach back into an incident that was resolved", async () => {
  const t = await start({});
  await t.traffic(-4, 0, CUT);
  await t.tick(0);
  await editIncident(t.scope, t.context.settings, (await t.newest()).id, { state: "resolved" }, null);
  await t.traffic(0, 3, CUT);
  await t.tick(180);
  expect(Date.parse((await t.newest()).started_at)).toBe(t.at(0));
});
