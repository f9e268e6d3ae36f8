import { expect, test } from "vitest";
import { record } from "@/testing/fitted-calls";
import { CAUSE_GUIDES } from "..";
import { fitCutOff } from "./cut-off";
import { fittedFirst, valuesFor } from "./fitted-cause";
import { isCut } from "./measures";

const cutAt = (limit, model, given = {}) => record({ model, limit, output: limit, ...given }, "truncated");

function advice(...calls) {
  const cutOff = fitCutOff({ cuts: calls.filter(isCut), calls, contextWindowOf: () => 128_000 });
  const fixes = fittedFirst(CAUSE_GUIDES.output_truncated.fixes, cutOff).map(({ id }) => id);
  const values = valuesFor({ cutOff }, { api: "openai", language: "python", model: calls[0].model });
  return { ...cutOff, fixes, values };
}

test("a suggestion stops at the model's maximum", () => {
  const { suggestion, fixes } = advice(cutAt(12_000, "gpt-4o"));
  expect(suggestion).toMatchObject({ limit: 16_384, lowerBound: false });
  expect(suggestion.basis).toContain("16,384 is the most that the model can write");
  expect(fixes[0]).toBe("raise-limit");
});

test.each([
  ["at the maximum", cutAt(16_384, "gpt-4o")],
  ["just below it", cutAt(16_000, "gpt-4o")],
  ["with no limit set", cutAt(null, "gpt-4o", { output: 16_384 })],
  ["under a limit that a gateway lowered", cutAt(50_000, "openai/gpt-4o", { output: 16_384 })],
])("%s, the task is split and no higher limit is offered", (_, call) => {
  const { suggestion, fixes, values } = advice(call);
  expect([suggestion, fixes[0], values.limit]).toEqual([undefined, "split-task", 16_384]);
  expect(fixes).not.toContain("raise-limit");
});

test("a limit and its retry leave room for the longest prompt", () => {
  const { suggestion, values } = advice(cutAt(4096, "gpt-4o"), cutAt(4096, "gpt-4o", { input: 121_000 }));
  expect([suggestion.limit, values.maximum]).toEqual([7000, 7000]);
});

test("a limit that two models share suits the smaller", () => {
  expect(advice(cutAt(12_000, "gpt-5"), cutAt(12_000, "gpt-5"), cutAt(12_000, "gpt-4o")).suggestion.limit).toBe(16_384);
});

test("an unknown model's maximum is to be checked, unless it has answered under such a limit", () => {
  const cut = cutAt(8192, "support-bot");
  expect(advice(cut).suggestion.basis).toContain("Check the maximum output of your model");
  const roomy = { model: "support-bot", limit: 20_000, operation: "other" };
  expect(advice(cut, record({ ...roomy, output: null }, "failed")).suggestion.basis).toContain("Check the maximum");
  expect(advice(cut, record(roomy)).suggestion.basis).not.toContain("Check the maximum");
});

test("an answer longer than the listed maximum overrules the list", () => {
  const { suggestion } = advice(cutAt(30_000, "gpt-4o"));
  expect(suggestion.limit).toBeGreaterThan(30_000);
  expect(suggestion.basis).toContain("Check the maximum");
});
