import { describe, expect, test } from "vitest";
import { outcomeBits } from "@/lib/outcome/bits";
import { answers, record } from "@/testing/fitted-calls";
import { CAUSE_GUIDES } from "..";
import { fitCutOff } from "./cut-off";
import { fittedFirst, mixedSteps } from "./fitted-cause";
import { confinement, runFigures } from "./run-totals";
import { fitStepLimit } from "./step-limit";
import { fitBadToolCall, fitInvalidOutput, fitRepetition, fitToolLoop } from "./troubles";

let made = 0;

/** Runs that began after all made before them. */
function runs(count, ending, steps, troubles = {}) {
  return Array.from({ length: count }, () => ({
    traceId: `trace ${++made}`,
    start: new Date(made * 1000),
    ending,
    steps,
    troubles,
  }));
}

const loop = (times, more = {}) => ({ tool_loop: [{ spanId: "s", tool: "search", times, ...more }] });
const kinds = (fit) => fit.diagnoses.map(({ kind }) => kind);
const offered = (cause, fit) => fittedFirst(CAUSE_GUIDES[cause].fixes, fit).map(({ id }) => id);

describe("a step limit", () => {
  test("is sized from the answered runs that had more room", () => {
    const answered = [...runs(20, "answered", 4), ...runs(5, "answered", 9), ...runs(3, "answered", 30, loop(25))];
    const fit = fitStepLimit(runs(8, "step_limit", 6), answered);
    expect(fit.diagnoses[0]).toMatchObject({
      title: "Answered runs take up to 9 steps; these stopped at 6",
      fix: "raise-steps",
    });
    expect(fit.suggestion).toMatchObject({ stoppedAt: 6, steps: 14, lowerBound: false });
  });

  test("gives a lower bound where no answered run could pass it", () => {
    const fit = fitStepLimit(runs(8, "step_limit", 6), runs(20, "answered", 6));
    expect(fit.suggestion).toMatchObject({ steps: 12, lowerBound: true });
  });

  test.each([
    ["wandering", () => [runs(8, "step_limit", 25), runs(20, "answered", 4)]],
    ["limit_raised", () => [runs(8, "step_limit", 6), runs(20, "answered", 9)]],
    ["budget", () => [[3, 5, 8, 9].flatMap((steps) => runs(1, "step_limit", steps)), runs(20, "answered", 9)]],
    ["tool_loop", () => [runs(1, "step_limit", 6, loop(6)), []]],
  ])("suggests no limit for %s", (kind, make) => {
    const fit = fitStepLimit(...make());
    expect(kinds(fit)).toEqual([kind]);
    expect(fit.suggestion).toBeUndefined();
  });

  test("says nothing from too few runs, or from a sub-agent's limit", () => {
    const answered = runs(20, "answered", 9);
    expect(fitStepLimit(runs(2, "step_limit", 6), answered)).toBeUndefined();
    expect(fitStepLimit(runs(8, "step_limit", 6), answered.slice(0, 9))).toBeUndefined();
    expect(fitStepLimit(runs(8, "answered", 2), answered)).toBeUndefined();
    expect(kinds(fitStepLimit(runs(1, "step_limit", 6), answered, true))).toEqual(["limit_too_low"]);
  });

  test("that loops is offered no higher limit, and a mix gives each part its fix", () => {
    const answered = runs(20, "answered", 9);
    const looping = runs(6, "step_limit", 6, loop(6));
    expect(offered("step_limit", fitStepLimit(looping, answered))).toEqual(["break-loop", "handle-limit", "roll-back"]);
    const mix = fitStepLimit([...looping, ...runs(4, "step_limit", 6)], answered);
    expect(mix.diagnoses[0].detail).toContain("In 6 of 10 runs search ran 6 times in a row.");
    expect(offered("step_limit", mix).slice(0, 2)).toEqual(["break-loop", "raise-steps"]);
    expect(mixedSteps(CAUSE_GUIDES.step_limit.fixes, mix)).toMatch(/^60% were stuck.*\. 40% show no loop: If the runs/);
  });
});

test("answers that repeat themselves are left out of the suggested limit", () => {
  const calls = answers(200, 800);
  const cuts = calls.filter(({ output }) => output === 1024);
  const repeats = cuts.flatMap(() => [0, 1, 2].map(() => record({ output: 1024 }, "truncated", "repetition")));
  const fit = (some) => fitCutOff({ cuts: some, calls: [...calls, ...repeats], contextWindowOf: () => null });
  expect(offered("output_truncated", fit(repeats))).toEqual(["drop-repetition"]);
  expect(fit(repeats).suggestion).toBeUndefined();
  expect(offered("output_truncated", fit([...cuts, repeats[0]]))).toHaveLength(
    CAUSE_GUIDES.output_truncated.fixes.length,
  );
  const mix = fit([...cuts, ...repeats]);
  expect(mix.diagnoses[0].title).toBe("75% of these answers repeat themselves");
  expect(kinds(mix)).toEqual(["repetition", "limit_too_low"]);
  expect(mix.suggestion).toEqual(fitCutOff({ cuts, calls, contextWindowOf: () => null }).suggestion);
});

test("a loop names its tool, its length and what followed", () => {
  const [lead] = fitToolLoop([...runs(3, "step_limit", 12, loop(12)), ...runs(1, "answered", 7, loop(5))]).diagnoses;
  expect(lead).toMatchObject({ title: "search is called up to 12 times in a row", fix: "useful-results" });
  expect(lead.detail).toMatch(/answered in 1 of them\. 3 went on until the step limit/);
  expect(fitToolLoop(runs(1, "failed", 6, loop(5, { failing: true }))).diagnoses[0].fix).toBe("fix-failing-tool");
  expect(fitToolLoop(runs(1, "failed", 6, loop(undefined))).diagnoses[0].title).toContain("at least 5 times");
});

test.each([
  ["name", "answered", "match-names", "The model asks for refund, which does not exist"],
  ["arguments", "answered", "strict-tools", "The arguments for refund are rejected"],
  ["name", "failed", "return-error", "The model asks for refund, which does not exist"],
])("a tool call with a bad %s in a run that %s", (fault, ending, fix, title) => {
  const fit = fitBadToolCall(runs(2, ending, 2, { bad_tool_call: [{ spanId: "s", tool: "refund", fault }] }));
  expect(fit.diagnoses).toMatchObject([{ fix, title }]);
});

test("a repetition says what it wrote and what it left the user with", () => {
  const [lead] = fitRepetition(
    runs(3, "truncated", 1, { repetition: [{ spanId: "s", outputTokens: 4096 }] }),
  ).diagnoses;
  expect(lead.detail).toBe("3 answers took 12,288 output tokens in all. It was the last word of 3 of 3 runs.");
});

test("invalid output is told apart by what followed it", () => {
  const rejected = (count) => ({ invalid_output: new Array(count).fill({ spanId: "s" }) });
  const all = [
    ...runs(4, "invalid_output", 1, rejected(1)),
    ...runs(3, "invalid_output", 2, rejected(2)),
    ...runs(2, "answered", 2, rejected(1)),
    ...runs(1, "invalid_output", 5, rejected(1)),
  ];
  expect(kinds(fitInvalidOutput(all))).toEqual(["no_retry", "retries_fail", "repaired", "last_answer"]);
  expect(fitInvalidOutput(all.slice(0, 2))).toBeUndefined();
});

describe("the counts of runs", () => {
  const tally = (count, prompt_version, ending, outcome, dollars = 0.02) => ({
    ...{ count, prompt_version, ending, outcomes: outcomeBits([outcome]), model: "gpt-4o", release: null },
    ...{ input_tokens: count * 900, output_tokens: 0, priced_tokens: count * 900, cost_nanos: count * dollars * 1e9 },
  });
  const looping = [tally(20, "v8", "step_limit", "tool_loop", 0.5), tally(80, "v8", "answered", "ok")];

  test("name a prompt version only where enough other runs are free of it", () => {
    const found = confinement([...looping, tally(300, "v7", "answered", "ok")], "tool_loop");
    expect(found.title).toBe("All are on prompt version v8");
    expect(found.link.filter).toEqual({ ending: ["any"], outcome: ["tool_loop"], prompt_version: ["v8"] });
    expect(confinement(looping, "tool_loop")).toBeUndefined();
    expect(confinement([...looping, tally(4, "v7", "answered", "ok")], "tool_loop")).toBeUndefined();
    expect(confinement([...looping, tally(300, null, "answered", "ok")], "tool_loop")).toBeUndefined();
  });

  test("give the cost, or tokens where some have no price", () => {
    const values = (tallies) => runFigures(tallies, "tool_loop").map(({ value }) => value);
    expect(values(looping)).toEqual(["20", "0", "20", "$10.00", "900 tokens", "900 tokens"]);
    expect(values([{ ...looping[0], priced_tokens: 900 }]).slice(3)).toEqual(["18,000 tokens", "900 tokens"]);
  });
});
