import fc from "fast-check";
import { expect, test } from "vitest";
import { nextPhase, QUIET, ruleStateOf } from "./machine";
import { judge } from "./verdict";

const VERDICTS = { x: "bad", o: "good", "?": "unknown", "!": "error" };
const STATES = { ok: "o", pending: "p", firing: "f", no_data: "?", error: "!" };

/** One character for each minute, in and out. F is the minute it fires and R the minute it resolves. */
function run(timeline: string, for_minutes: number, resolveMinutes: number): string {
  let phase = QUIET;
  const states = [...timeline].map((character, minute) => {
    const verdict = VERDICTS[character];
    const step = nextPhase(
      phase,
      verdict,
      { for_minutes, resolve_after_seconds: 60 * resolveMinutes },
      minute * 60_000,
    );
    phase = step.phase;
    return step.event ? step.event[0].toUpperCase() : STATES[ruleStateOf([{ phase, verdict }])];
  });
  return states.join("");
}

test.each([
  ["with no holds it follows the verdicts", 0, 0, "oxxoxo", "oFfRFR"],
  ["the hold before firing must be met in full", 2, 0, "xxoxxxx", "ppoppFf"],
  ["too few calls restart that hold", 2, 0, "xx?xxx", "pp?ppF"],
  ["a failed query does not", 2, 0, "x!!x", "p!!F"],
  ["the hold before resolving must be met in full", 0, 2, "xooxooo", "FfffffR"],
  ["too few calls never resolve it", 0, 0, "x????o", "FffffR"],
  ["failed queries never resolve it", 0, 0, "x!!!!o", "FffffR"],
  ["either restarts the hold before resolving", 0, 1, "xo?o!oo", "FfffffR"],
  ["not knowing is not ok", 0, 0, "?!o", "?!o"],
])("%s", (_, hold, resolveHold, verdicts, states) => {
  expect(run(verdicts, hold, resolveHold)).toBe(states);
});

test("on any timeline, it fires only on a breach, resolves only on good calls, and does each in turn", () => {
  const timelines = fc.string({ unit: fc.constantFrom(...Object.keys(VERDICTS)), maxLength: 60, size: "max" });
  fc.assert(
    fc.property(timelines, fc.nat(3), fc.nat(3), (timeline, hold, resolveHold) => {
      const states = run(timeline, hold, resolveHold);
      expect(states).toMatch(/^([op?!]|Ff*R)*(Ff*)?$/);
      for (const { index } of states.matchAll(/F/g))
        expect(timeline.slice(index - hold, index + 1)).toMatch(/^[x!]*x$/);
      for (const { index } of states.matchAll(/R/g))
        expect(timeline.slice(index - resolveHold, index + 1)).toMatch(/^o+$/);
    }),
    { seed: 5 },
  );
});

test.each([
  [{ metric: "truncated_rate", threshold: 0.1 }, { value: 0.1, count: 2, calls: 20 }, "good"],
  [{ metric: "truncated_rate", threshold: 0.1 }, { value: 0.15, count: 3, calls: 20 }, "bad"],
  [{ metric: "truncated_rate", threshold: 0.1 }, { value: 1, count: 19, calls: 19 }, "unknown"],
  [{ metric: "truncated_rate", threshold: 1 }, { value: 1, count: 20, calls: 20 }, "bad"],
  [{ metric: "call_count", threshold: 5, min_calls: 0 }, { value: 0, count: 0, calls: 0 }, "unknown"],
  [{ metric: "call_count", threshold: 5, direction: "below" }, { value: 0, count: 0, calls: 0 }, "bad"],
  [{ metric: "cost", threshold: 5 }, { value: null, count: 99, calls: 99, unpriced_share: 1 }, "blind"],
  [{ metric: "cost", threshold: 5 }, { value: 1, count: 99, calls: 99, unpriced_share: 0.3 }, "blind"],
  [{ metric: "cost", threshold: 5 }, { value: 6, count: 99, calls: 99, unpriced_share: 0.3 }, "bad"],
  [{ metric: "cost", threshold: 5 }, { value: 1, count: 99, calls: 99, unpriced_share: 0.02 }, "good"],
  [{ metric: "cost", threshold: 5 }, { value: 4.99, count: 99, calls: 99, unpriced_share: 0.02 }, "blind"],
  [{ metric: "p95_latency", threshold: 5 }, { value: 9, count: 3, calls: 99 }, "unknown"],
  [{ metric: "silence" }, { value: 0, count: 0, calls: 0 }, "bad"],
  [{ metric: "silence" }, { value: 19, count: 19, calls: 19 }, "unknown"],
])("%j judges %j as %s", (rule, measurement, verdict) => {
  expect(
    judge({ direction: "above", min_calls: 20, ...rule }, { known: null, unpriced_share: 0, ...measurement }),
  ).toBe(verdict);
});
