import { describe, expect, test } from "vitest";
import { Random } from "@/lib/demo/random";
import { answers, record } from "@/testing/fitted-calls";
import { CAUSE_GUIDES } from "..";
import { type CutOffFit, fitCutOff } from "./cut-off";
import { fittedFirst } from "./fitted-cause";
import { isCut } from "./measures";
import type { CallRecord } from "./types";

function fit(calls: CallRecord[], cuts = calls.filter(isCut)): CutOffFit {
  const found = fitCutOff({ cuts, calls, contextWindowOf: () => 128_000 }) as CutOffFit;
  const fixes = CAUSE_GUIDES.output_truncated.fixes.map(({ id }) => id);
  for (const { fix } of found.diagnoses) expect(fixes).toContain(fix);
  return found;
}
const kinds = (calls: CallRecord[], cuts?: CallRecord[]) => fit(calls, cuts).diagnoses.map(({ kind }) => kind);
const times = (count: number, make: () => CallRecord) => Array.from({ length: count }, make);

describe("a lowered limit", () => {
  test("is named with its release, and the suggestion comes from the answers before it", () => {
    const before = Array.from({ length: 100 }, (_, index) => record({ output: 7 * (index + 1) }));
    const { diagnoses, suggestion } = fit([...before, ...answers(60, 330, { limit: 256, release: "v2" })]);
    expect(diagnoses).toMatchObject([
      { title: "The limit was lowered from 1024 to 256 in release v2", fix: "raise-limit" },
    ]);
    // The 99th answer took 693 tokens, and half again is 1,040.
    expect(suggestion).toMatchObject({ limit: 1536, lowerBound: false, basis: expect.stringContaining("693") });
  });

  test("blames no release when it came without one", () => {
    const { diagnoses } = fit([...answers(200, 330), ...answers(60, 330, { limit: 256 })]);
    expect(diagnoses[0].title).toBe("The limit was lowered from 1024 to 256");
  });

  test("is found in a canary, beside the old limit", () => {
    const mixed = times(40, () => record()).flatMap((_, index) => [
      ...answers(9 + (index % 2), 330),
      ...answers(1, 600 + index, { limit: 256, release: "v2" }),
    ]);
    expect(fit([...answers(200, 330), ...mixed]).diagnoses[0].title).toContain("to 256 in release v2");
  });

  test("is found where there was none, unless the sender only began to record it", () => {
    const after = answers(60, 330, { limit: 256 });
    expect(fit([...answers(100, 330, { limit: null }), ...after]).diagnoses[0].title).toBe(
      "The limit was lowered to 256",
    );
    const unrecorded = answers(40, 330, { limit: 256 }).map((call) => ({ ...call, limit: null }));
    expect(kinds([...unrecorded, ...after])).toEqual(["limit_too_low"]);
  });

  describe.each([32, 256, 1024])("beside a call with a limit of %i", (limit) => {
    test.each([
      ["on another model", (random, own) => answers(1, 9, { ...own, model: "gpt-4o-mini" }, random)],
      ["on the same model", (random, own) => answers(1, 9, own, random)],
      [
        "and a third",
        (random, own) => [...answers(1, 9, own, random), ...answers(1, 60, { ...own, limit: 4096 }, random)],
      ],
      ["that an agent repeats or skips", (random, own) => answers(random.integer(0, 6), 9, own, random)],
      [
        "whose answers are of any length",
        (random, own) => answers(1, Math.min(limit / 3, random.integer(5, 200)), own, random),
      ],
    ])("%s", (_, others) => {
      const random = new Random("beside");
      const calls = Array.from({ length: 200 }).flatMap((_, position) => {
        const [release, own] = position < 140 ? ["v41", 1024] : ["v42", 256];
        const request = [...others(random, { limit, release }), ...answers(1, 330, { limit: own, release }, random)];
        return request.map((call) => ({ ...call, traceId: `request ${position}` }));
      });
      const { diagnoses, suggestion } = fit(calls);
      expect(diagnoses.map(({ title }) => title)).toEqual(["The limit was lowered from 1024 to 256 in release v42"]);
      expect(suggestion.limit).toBeGreaterThanOrEqual(1024);
    });
  });

  test("is the one that ran last, and not the one that ran longest", () => {
    const [usual, raised] = [answers(600, 330), answers(80, 330, { limit: 2048 })];
    const { diagnoses } = fit([...usual, ...raised, ...answers(80, 330, { limit: 256, release: "v2" })]);
    expect(diagnoses[0].title).toBe("The limit was lowered from 2048 to 256 in release v2");
  });

  test("is not dated by a stray call in the release before", () => {
    const harmless = [40, 1, 5].flatMap((count, at) =>
      answers(count, 100, { limit: at === 1 ? 256 : 1024, release: "v2" }),
    );
    const { diagnoses } = fit([...answers(200, 330), ...harmless, ...answers(80, 330, { limit: 256, release: "v3" })]);
    expect(diagnoses[0].title).toBe("The limit was lowered from 1024 to 256 in release v3");
  });

  test("is found when an old mistake is made again", () => {
    const low = () => answers(80, 330, { limit: 256 });
    expect(kinds([...low(), ...answers(200, 330), ...low()])).toEqual(["limit_lowered"]);
  });

  test("says so once it has been put right, and then suggests nothing", () => {
    const found = fit([
      ...answers(200, 330),
      ...answers(60, 330, { limit: 256, release: "v2" }),
      ...answers(90, 330, { limit: 2048, release: "v3" }),
    ]);
    expect(found.diagnoses.map(({ title }) => title)).toEqual([
      "The limit was lowered from 1024 to 256 in release v2",
      "The limit has since been raised to 2048 in release v3",
    ]);
    expect(found.diagnoses[1].detail).toContain("0% (0 of 90)");
    expect(found.suggestion).toBeUndefined();
  });

  test("gives a lower bound where the old limit cut many too", () => {
    const { suggestion } = fit([...answers(200, 800), ...answers(200, 800, { limit: 256 })]);
    expect(suggestion).toMatchObject({ limit: 2048, lowerBound: true });
  });
});

test("grown answers are told from a lowered limit, with what changed beside them", () => {
  const { diagnoses, suggestion } = fit([
    ...answers(400, 300, { promptVersion: "p1" }),
    ...answers(200, 900, { promptVersion: "p2", input: 2000 }),
  ]);
  expect(diagnoses).toMatchObject([{ kind: "answers_grew", fix: "split-task" }]);
  expect(diagnoses[0].detail).toContain(
    "the prompt version went from p1 to p2 and the median input grew from 900 to 2,000",
  );
  expect(suggestion).toMatchObject({ limit: 2048, lowerBound: true, basis: expect.stringContaining("lower bound") });
});

test("models that merely take turns are not said to have changed, and one long trace is no trend", () => {
  const random = new Random("turns");
  const mixed = [...answers(400, 300), ...answers(200, 900)].map((call) => ({
    ...call,
    model: `m${random.integer(1, 5)}`,
  }));
  expect(fit(mixed).diagnoses[0].detail).not.toContain("the model");
  expect(kinds([...answers(400, 300), ...answers(30, 2000, { traceId: "one" })])).not.toContain("answers_grew");
});

test("a limit that was lowered harmlessly is not blamed when answers grow later", () => {
  expect(kinds([...answers(300, 200, { limit: 4096 }), ...answers(300, 200), ...answers(200, 1000)])[0]).toBe(
    "answers_grew",
  );
});

test("answers that grew harmlessly are not blamed when the limit is lowered later", () => {
  expect(kinds([...answers(300, 80), ...answers(300, 330), ...answers(200, 330, { limit: 256 })])).toEqual([
    "limit_lowered",
  ]);
});

test("steady traffic with several limits is never said to have changed", () => {
  for (let seed = 0; seed < 80; seed++) {
    const random = new Random(`steady ${seed}`);
    const [share, median] = [0.05 + 0.9 * random.fraction(), random.integer(130, 400)];
    const calls = Array.from({ length: random.integer(150, 500) }, () =>
      random.chance(share) ? answers(1, median, { limit: 256 }, random) : answers(1, 300, { limit: 4096 }, random),
    ).flat();
    if (calls.some(isCut)) expect(kinds(calls), `seed ${seed}`).toEqual(["limit_too_low"]);
  }
});

test("reasoning that took the budget leads to its own fix", () => {
  const cuts = times(10, () => record({ output: 1024, reasoning: 1024 }, "truncated", "empty_response"));
  const found = fit([...cuts.flatMap((cut) => [cut, ...answers(5, 400)])]);
  expect(found.diagnoses[0]).toMatchObject({
    kind: "reasoning",
    detail: expect.stringContaining("10 calls wrote no answer"),
  });
  expect(
    fittedFirst(CAUSE_GUIDES.output_truncated.fixes, found)
      .map(({ id }) => id)
      .slice(0, 2),
  ).toEqual(["reasoning-budget", "raise-limit"]);
});

test.each([
  ["its finish word", { finishRaw: "model_context_window_exceeded", input: 199_000, output: 300 }],
  ["its token counts", { finishRaw: "length", input: 127_700, output: 300 }],
])("a full context window is known by %s, and no higher limit is suggested", (_, given) => {
  const found = fit([record(given, "truncated")]);
  expect(found.diagnoses[0].fix).toBe("shrink-input");
  expect(found.suggestion).toBeUndefined();
});

test("an unlisted model that is cut off far below its limit is given no higher one", () => {
  const cuts = [record({ input: 219, output: 37, limit: 4000 }, "truncated")];
  const found = fitCutOff({ cuts, calls: cuts, contextWindowOf: () => null });
  expect(found.diagnoses).toMatchObject([{ kind: "below_limit", fix: "shrink-input" }]);
  expect(found.suggestion).toBeUndefined();
  expect(kinds(cuts)).toEqual(["limit_too_low"]);
});

test("a long input that reached its limit did not fill the window", () => {
  expect(kinds([record({ input: 126_900, output: 1024 }, "truncated")])).toEqual(["limit_too_low"]);
});

test("a cut tool call leads, and a lesser share of them is mentioned", () => {
  const cut = (askedForTool: boolean) => record({ output: 1024, askedForTool }, "truncated");
  expect(kinds([cut(true), cut(true), cut(false)])).toEqual(["tool_call"]);
  expect(kinds([cut(true), cut(false), cut(false)])).toEqual(["limit_too_low", "tool_call"]);
});

test("one call is explained by its own facts, whatever the others show", () => {
  const own = record({ output: 1024, reasoning: 900 }, "truncated");
  expect(kinds([...answers(100, 900), own], [own])).toEqual(["reasoning"]);
});

test("a rare runaway answer does not call for a higher limit", () => {
  const found = fit([...answers(150, 100), record({ output: 1024 }, "truncated"), ...answers(150, 100)]);
  expect(found.diagnoses[0].kind).toBe("rare_long_answers");
  expect(found.suggestion).toBeUndefined();
});

test("with nothing but cut answers the suggestion is a lower bound", () => {
  const { suggestion } = fit(times(3, () => record({ limit: 256, output: 256 }, "truncated")));
  expect(suggestion).toMatchObject({ limit: 1024, lowerBound: true });
});

test("calls that record no limit are explained by where they stop, and calls that record nothing are not", () => {
  expect(fit([record({ limit: null, output: 4096 }, "truncated")]).diagnoses[0].title).toBe(
    "Answers stop at 4096 tokens",
  );
  const blank = [record({ limit: null, output: null }, "truncated")];
  expect(fitCutOff({ cuts: blank, calls: blank, contextWindowOf: () => null })).toBeUndefined();
});
