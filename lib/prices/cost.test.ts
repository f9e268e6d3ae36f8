import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { contextWindowOf, costOf, type ModelUsage, spendOf } from "./cost";

const at = new Date("2025-11-01T00:00:00Z");

function usage(given: Partial<ModelUsage>): ModelUsage {
  const tokens = { input_tokens: 1000, output_tokens: 100, cache_read_tokens: 0, cache_write_tokens: 0 };
  return { model: "gpt-4o", provider: "openai", count: 1, ...tokens, ...given };
}

test("prices input, cached input and output at their own rates, with no request", () => {
  const fetched = vi.spyOn(globalThis, "fetch");
  expect(costOf(usage({}), at)).toBeCloseTo((1000 * 2.5 + 100 * 10) / 1e6, 10);
  expect(costOf(usage({ cache_read_tokens: 800 }), at)).toBeCloseTo((200 * 2.5 + 800 * 1.25 + 100 * 10) / 1e6, 10);
  expect(fetched).not.toHaveBeenCalled();
});

test("many short prompts are not priced as one long one", () => {
  const pro = { model: "gemini-2.5-pro", provider: "gemini", input_tokens: 1_000_000, output_tokens: 0 };
  expect(costOf(usage({ ...pro, count: 1000 }), at)).toBeCloseTo(1.25);
  expect(costOf(usage({ ...pro, count: 1 }), at)).toBeCloseTo(2.5);
});

test.each([
  ["azure-openai", "gpt-4.1"],
  ["azure-ai", "gpt-4o"],
  ["bedrock", "us.anthropic.claude-haiku-4-5-20251001-v1:0"],
  ["vertex", "claude-sonnet-4-5"],
  ["gemini", "models/gemini-2.5-flash"],
  ["xai", "grok-4"],
  [null, "gpt-4o-2024-08-06"],
])("knows %s's %s", (provider, model) => {
  expect(costOf(usage({ provider, model }), at)).toBeGreaterThan(0);
});

test.each([
  ["openai", "house-model"],
  ["ollama", "llama3"],
  ["openai", null],
])("has no price for %s's %s", (provider, model) => {
  expect(costOf(usage({ provider, model }), at)).toBeNull();
});

test("a total says how much of it has no price, and is unknown when none has", () => {
  const house = usage({ model: "house-model" });
  expect(spendOf([usage({}), house], at)).toEqual({
    usd: expect.closeTo(0.0035, 8),
    tokens: 2200,
    unpricedTokens: 1100,
  });
  expect(spendOf([house], at).usd).toBeNull();
  expect(spendOf([{ ...house, input_tokens: 0, output_tokens: 0 }], at).usd).toBe(0);
});

test("any counts that a sender can report have a price", () => {
  const tokens = fc.oneof(fc.nat(50), fc.nat(2 ** 31 - 1));
  const counts = fc.record({
    count: fc.integer({ min: 1, max: 1e6 }),
    input_tokens: tokens,
    output_tokens: tokens,
    cache_read_tokens: tokens,
    cache_write_tokens: tokens,
  });
  const priced = fc.property(counts, (given) => {
    const cost = costOf(usage({ ...given, model: "claude-sonnet-4-5", provider: "anthropic" }), at);
    expect(cost).toBeGreaterThanOrEqual(0);
  });
  fc.assert(priced, { seed: 1, numRuns: 300 });
});

test("gives the context window of a known model", () => {
  expect(contextWindowOf({ model: "gpt-4o", provider: "openai" })).toBe(128_000);
  expect(contextWindowOf({ model: "house-model", provider: "openai" })).toBeNull();
});
