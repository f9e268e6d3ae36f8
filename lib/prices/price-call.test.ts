import { calcPrice, waitForUpdate } from "@pydantic/genai-prices";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { spendOf } from "./cost";
import { contextWindowOf } from "./models";
import { priceCall, priceWithCompaction } from "./price-call";

const at = Date.parse("2025-11-01T12:00:00Z");
const some = { input: 1000, output: 100 };

function usd(provider, model, usage = some as object, time = at) {
  const nanos = priceCall({ provider, model }, usage, time);
  return nanos === null ? null : nanos / 1e9;
}

test("prices each kind of token at its own rate, with no request", () => {
  const fetched = vi.spyOn(globalThis, "fetch");
  expect(usd("openai", "gpt-4o")).toBe(0.0035);
  expect(usd("openai", "gpt-4o", { ...some, cacheRead: 800 })).toBe(0.0025);
  const written = { input: 100_000, cacheWrite: 100_000 };
  expect(usd("anthropic", "claude-sonnet-4-5", written)).toBe(0.375);
  expect(usd("anthropic", "claude-sonnet-4-5", { ...written, cacheWriteHour: 100_000 })).toBe(0.6);
  expect(usd("gemini", "gemini-2.5-flash", { input: 100_000, audioInput: 50_000 })).toBe(0.065);
  expect(fetched).not.toHaveBeenCalled();
});

test("a long prompt has its surcharge, and a call the price of its own day", () => {
  expect(usd("gemini", "gemini-2.5-pro", { input: 200_000 })).toBe(0.25);
  expect(usd("gemini", "gemini-2.5-pro", { input: 1_000_000 })).toBe(2.5);
  expect(usd("openai", "o3", { input: 1e6 }, Date.parse("2025-06-09T23:59:59Z"))).toBe(10);
  expect(usd("openai", "o3", { input: 1e6 }, Date.parse("2025-06-10T00:00:00Z"))).toBe(2);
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
  expect(usd(provider, model)).toBeGreaterThan(0);
});

test.each([
  ["openai", "deepseek-chat", "deepseek", "deepseek-chat"],
  ["openai", "gemini-2.5-flash", "gemini", "gemini-2.5-flash"],
  ["openai", "anthropic/claude-sonnet-4-5", "anthropic", "claude-sonnet-4-5"],
  ["openai", "openai/gpt-4o", "openai", "gpt-4o"],
  ["my-gateway", "gpt-4o", "openai", "gpt-4o"],
  [
    "anthropic",
    "us.anthropic.claude-haiku-4-5-20251001-v1:0",
    "bedrock",
    "us.anthropic.claude-haiku-4-5-20251001-v1:0",
  ],
])("%s's client may reach %s", (client, sent, provider, model) => {
  expect(usd(client, sent)).toBeGreaterThan(0);
  expect(usd(client, sent)).toBe(usd(provider, model));
  expect(contextWindowOf({ provider: client, model: sent })).toBe(contextWindowOf({ provider, model }));
});

test.each([
  ["openai", "house-model"],
  ["ollama", "llama3"],
  ["ollama", "deepseek-r1"],
  ["openai", "deepseek-r1:8b"],
  ["openai", "whisper-1"],
  ["openai", null],
])("has no price for %s's %s", (provider, model) => {
  expect(usd(provider, model)).toBeNull();
});

test("agrees with the library on every model that it prices by the token", async () => {
  const part = fc.oneof(fc.constant(0), fc.nat(500), fc.nat(200_000));
  const parts = fc.array(part, { minLength: 10, maxLength: 10 });
  const times = fc.integer({ min: Date.UTC(2025, 0), max: Date.UTC(2027, 6) });
  const samples = fc.sample(fc.tuple(parts, times), { seed: 1, numRuns: 997 });
  let compared = 0;
  for (const { id: provider, models } of await waitForUpdate()) {
    for (const { id: model, prices } of models) {
      const plain = Object.keys(prices).length <= 2 && typeof prices.input_mtok === "number";
      for (let run = 0; run < (plain ? 1 : 8); run++) {
        const [[text, audio, read, audioRead, write, hour, answer, spoken, image, thought], time] =
          samples[compared % 997];
        const usage = {
          input: 1 + text + audio + read + audioRead + write + hour,
          output: answer + spoken + image + thought,
          cacheRead: read + audioRead,
          cacheWrite: write + hour,
          cacheWriteHour: hour,
          audioInput: audio + audioRead,
          audioCacheRead: audioRead,
          audioOutput: spoken,
          imageOutput: image,
          reasoning: thought,
        };
        const theirs = {
          input_tokens: usage.input,
          output_tokens: usage.output,
          cache_read_tokens: usage.cacheRead,
          cache_write_tokens: usage.cacheWrite,
          cache_write_1h_tokens: hour,
          input_audio_tokens: usage.audioInput,
          cache_audio_read_tokens: audioRead,
          cache_audio_write_tokens: 0,
          cache_image_read_tokens: 0,
          output_audio_tokens: spoken,
          output_image_tokens: image,
          output_reasoning_tokens: thought,
        };
        const expected = calcPrice(theirs, model, { providerId: provider, timestamp: new Date(time) });
        if (!expected?.total_price || model.startsWith("models/")) continue;
        expect(usd(provider, model, usage, time), `${provider} ${model}`).toBeCloseTo(expected.total_price, 8);
        compared++;
      }
    }
  }
  expect(compared).toBeGreaterThan(3000);
});

test("any counts that a sender can report have a price", () => {
  const tokens = fc.oneof(fc.nat(50), fc.nat(2 ** 31 - 1));
  const kinds =
    "output cacheRead cacheWrite cacheWriteHour reasoning audioInput audioCacheRead audioOutput imageOutput";
  const counts = fc.record(Object.fromEntries(kinds.split(" ").map((kind) => [kind, tokens])));
  const models = fc.constantFrom("claude-sonnet-4-5", "gemini-2.5-flash", "gpt-realtime");
  const priced = fc.property(models, tokens, counts, (model, input, given) => {
    const nanos = priceCall({ model }, { ...given, input: input + 1 }, at);
    expect(Number.isSafeInteger(nanos) && nanos > 0).toBe(true);
  });
  fc.assert(priced, { seed: 1, numRuns: 300 });
});

test("a total says how much of it has no price, and is unknown when none has", () => {
  const house = { input_tokens: 1000, output_tokens: 100, cost_nanos: 0, priced_tokens: 0 };
  const known = { ...house, cost_nanos: 3_500_000, priced_tokens: 1100 };
  expect(spendOf([known, house])).toEqual({ usd: 0.0035, tokens: 2200, unpricedTokens: 1100 });
  expect(spendOf([house]).usd).toBeNull();
  expect(spendOf([{ ...house, input_tokens: 0, output_tokens: 0 }]).usd).toBe(0);
});

test("gives the context window of a known model", () => {
  expect(contextWindowOf({ model: "gpt-4o", provider: "openai" })).toBe(128_000);
  expect(contextWindowOf({ model: "house-model", provider: "openai" })).toBeNull();
});

test("a compaction is priced beside its call, and lifts it into no higher tier", () => {
  const name = { provider: "anthropic", model: "claude-sonnet-4-5" };
  const [usage, compaction] = [
    { input: 23_000, output: 1000 },
    { input: 180_000, output: 3500 },
  ];
  const at = Date.UTC(2026, 0, 1);
  expect(priceWithCompaction({ ...name, usage, compaction }, at)).toBe(676_500_000);
  expect(priceWithCompaction({ ...name, usage: {}, compaction }, at)).toBe(592_500_000);
  expect(priceWithCompaction({ model: "unlisted", usage, compaction }, at)).toBeNull();
});
