import { expect, test } from "vitest";
import { record } from "@/testing/fitted-calls";
import { fitCutOff } from "./cut-off";
import { isCut } from "./measures";
import { fitStepLimit } from "./step-limit";
import { fitBadToolCall, fitInvalidOutput, fitRepetition, fitToolLoop } from "./troubles";

// Each case has a few that a sampler kept whole, and a larger group of which it kept one in twenty.
const RATE = 20;

const many = (count, make) => Array.from({ length: count }, make);
const whole = (count, make) => many(count, () => make(undefined));
const thinned = (count, make) => many(count / RATE, () => make(RATE));

const call =
  (given, ...outcomes) =>
  (weight) =>
    record({ ...given, weight }, ...outcomes);
const cut = (given = {}, ...outcomes) => call({ output: 1024, ...given }, "truncated", ...outcomes);
const run =
  (ending, steps, troubles = {}) =>
  (weight) => ({
    traceId: "t",
    start: new Date(0),
    weight,
    ending,
    steps,
    troubles: Object.fromEntries(
      Object.entries(troubles).map(([mark, one]) => [mark, [{ spanId: "s", ...one, weight }]]),
    ),
  });
const cutOff = (calls) => fitCutOff({ cuts: calls.filter(isCut), calls, contextWindowOf: () => null });
const answered = whole(20, run("answered", 6));

test.each([
  [
    "how long answers are",
    "check-finish",
    (some) => cutOff([...whole(5, cut()), ...whole(8, call({ output: 950 })), ...some(1400, call({ output: 100 }))]),
  ],
  ["repetition", "raise-limit", (some) => cutOff([...whole(20, cut({}, "repetition")), ...some(200, cut())])],
  ["reasoning", "raise-limit", (some) => cutOff([...whole(20, cut({ reasoning: 1000 })), ...some(200, cut())])],
  [
    "how long runs are",
    "find-why",
    (some) =>
      fitStepLimit(whole(10, run("step_limit", 10)), [
        ...whole(3, run("answered", 9)),
        ...some(400, run("answered", 2)),
      ]),
  ],
  [
    "loops at the limit",
    "raise-steps",
    (some) =>
      fitStepLimit(
        [...whole(12, run("step_limit", 6, { tool_loop: {} })), ...some(80, run("step_limit", 6))],
        answered,
      ),
  ],
  ...[
    ["tool_loop", fitToolLoop, "step_limit", "useful-results"],
    ["bad_tool_call", fitBadToolCall, "failed", "strict-tools"],
    ["repetition", fitRepetition, "truncated", "change-sampling"],
    ["invalid_output", fitInvalidOutput, "invalid_output", "enforce-schema"],
  ].map(([mark, fit, ending, fix]) => [
    `runs with ${mark}`,
    fix,
    (some) =>
      fit([
        ...whole(10, run(ending, 1, { [mark]: { failing: true, outputTokens: 256 } })),
        ...some(80, run("answered", 2, { [mark]: { outputTokens: 256 } })),
      ]),
  ]),
])("on %s, sampled traffic leads to %s as all of it does", (_, fix, fitWith) => {
  const unweighted = (count, make) => whole(count / RATE, make);
  expect([whole, thinned].map((some) => fitWith(some).diagnoses[0].fix)).toEqual([fix, fix]);
  expect(fitWith(unweighted).diagnoses[0].fix).not.toBe(fix);
});
