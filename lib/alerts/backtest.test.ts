import { expect, test } from "vitest";
import { backtest, planBacktest } from "./backtest";
import { NO_CALLS } from "./measurement";
import { completeRule } from "./schemas/rule";

const now = new Date("2026-03-10T14:00:00Z");
const SMALL = { calls: 1000, groups: 1 };
const ruleWith = (fields: object) =>
  completeRule({ name: "Rule", metric: "truncated_rate", threshold: 0.2, resolve_after_seconds: 0, ...fields });

/** Ten calls in each of the last 600 minutes. Null is a minute with none. */
function firings(fields: object, truncated: (minute: number) => number | null) {
  const start = +now - 600 * 60_000;
  const steps = new Map();
  for (let minute = 0; minute < 600; minute++) {
    const count = truncated(minute);
    if (count !== null) steps.set(start + minute * 60_000, { ...NO_CALLS, calls: 10, evidence_calls: 10, count });
  }
  const minuteOf = (time) => time && (Date.parse(time) - start) / 60_000;
  const replay = backtest(planBacktest(ruleWith(fields), now, SMALL), new Map([["", steps]]));
  return replay.firings.map(({ from, to }) => [minuteOf(from), minuteOf(to)]);
}

const bursts = (minute: number) => ((minute >= 100 && minute < 102) || (minute >= 300 && minute < 330) ? 10 : 0);

test("each burst is one firing, and a hold leaves out the short one", () => {
  expect(firings({}, bursts)).toEqual([
    [102, 106],
    [302, 334],
  ]);
  expect(firings({ for_minutes: 10 }, bursts)).toEqual([[312, 334]]);
});

test("a firing lasts through a gap in the calls", () => {
  expect(firings({}, (minute) => (minute < 590 ? (minute < 10 ? 10 : null) : 0))).toEqual([[2, 592]]);
});

test("silence is not found before the first call", () => {
  expect(
    firings({ metric: "silence" }, (minute) => (minute < 50 || (minute >= 200 && minute < 220) ? null : 10)),
  ).toEqual([[205, 221]]);
});

test("with too many calls or groups it replays by the hour, says so, and scales a count's threshold", () => {
  const rule = ruleWith({ metric: "call_count", threshold: 100 });
  expect(planBacktest(rule, now, SMALL)).toMatchObject({ stepMs: 60_000, approximate: false });
  for (const size of [
    { calls: 5e6, groups: 1 },
    { calls: 1000, groups: 200 },
  ]) {
    expect(planBacktest(rule, now, size)).toMatchObject({
      stepMs: 3_600_000,
      approximate: true,
      rule: { window_minutes: 60, threshold: 1200 },
    });
  }
});
