import { expect, test } from "vitest";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { applyRetention } from "../deletion/retention";
import { issueHistory } from "../issues/history";
import { callMetrics } from "./call-counts";
import { expiredUntil, pastRetention } from "./expired";

const { db, newProject } = await createTestIngest(0);
const scope = await newProject();
const hour = +floorTo(+scope.now - 20 * DAY_MS, HOUR_MS);
const calls = (count, start) => Array.from({ length: count }, () => call({ start, attributes: { "user.id": "u" } }));
await scope.send([...calls(100, hour + 30 * MINUTE_MS), ...calls(3, +scope.now - HOUR_MS)]);
await scope.fold();
scope.project.retentionDays = 7;
await applyRetention(db, [scope.project], scope.now);

const at = (minutes) => new Date(hour + minutes * MINUTE_MS);
const within = (from, to, rest = "") =>
  parseFilter(`from=${at(from).toISOString()}&to=${at(to).toISOString()}&${rest}`);
const counted = async (filter) => (await callMetrics(scope, filter, { history: true })).calls;
const keptFrom = new Date(+scope.now - 7 * DAY_MS);

test("part of an expired hour counts the whole hour, and says so", async () => {
  expect(await counted(within(20, 40))).toBe(100);
  expect(await counted(within(20, 200, "model=gpt-4o"))).toBe(100);
  expect(await pastRetention(scope, within(20, 40), true)).toMatchObject({ calls: { from: at(0), to: at(60) } });
  const issue = { cause: "output_truncated", service: "checkout", environment: "(none)", operation: "chat gpt-4o" };
  expect((await issueHistory(scope, within(20, 40), issue)).totalCalls).toEqual([100]);
});

test.each(["user=u", "session=s", "attr.tenant=a"])("%s is refused where no trace is left", async (term) => {
  await expect(pastRetention(scope, within(0, 60, term), true)).rejects.toThrow("past the retention");
});

test("a filter that needs the traces says from when it counts", async () => {
  const filter = parseFilter("user=u&range=30d");
  expect(await counted(filter)).toBe(3);
  expect(await pastRetention(scope, filter, true)).toMatchObject({ calls: { from: keptFrom, to: scope.now } });
});

test("nothing is said where nothing has expired", async () => {
  expect(await expiredUntil(scope, { range: "30d" })).toEqual(keptFrom);
  expect(await expiredUntil(scope, { range: "7d" })).toBeNull();
  expect(await expiredUntil(scope, { range: "14d" })).toBeNull();
});
