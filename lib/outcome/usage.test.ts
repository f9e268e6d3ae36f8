import { describe, expect, test } from "vitest";
import { priceCall } from "@/lib/prices/price-call";
import { chat, derive, otlpSpan } from "@/testing/read-spans";

const json = JSON.stringify;
const callOf = (attributes, scope = "test") => derive([otlpSpan("root", attributes, { scope })])[0];
const usd = (call) => priceCall(call, call.usage, Date.parse("2025-11-01")) / 1e9;

const genAi = (model, usage) =>
  chat("stop", {
    "gen_ai.provider.name": "openai",
    "gen_ai.request.model": model,
    ...Object.fromEntries(Object.entries(usage).map(([key, count]) => [`gen_ai.usage.${key}`, count])),
  });
const langfuse = (model, usage) => ({
  "langfuse.observation.type": "generation",
  "langfuse.observation.model.name": model,
  "langfuse.observation.usage_details": json(usage),
});
const openInference = (model, counts, more = {}) => ({
  "openinference.span.kind": "LLM",
  "llm.model_name": model,
  ...Object.fromEntries(Object.entries(counts).map(([key, count]) => [`llm.token_count.${key}`, count])),
  ...more,
});
const vercel = (provider, model, input, output, metadata) => ({
  "ai.operationId": "ai.generateText.doGenerate",
  "ai.model.provider": provider,
  "ai.model.id": model,
  "gen_ai.usage.input_tokens": input,
  "gen_ai.usage.output_tokens": output,
  "ai.response.providerMetadata": json(metadata),
});

describe("cache written for an hour", () => {
  const model = "claude-sonnet-4-5";
  const native = {
    cache_creation_input_tokens: 100_000,
    cache_creation: { ephemeral_5m_input_tokens: 40_000, ephemeral_1h_input_tokens: 60_000 },
  };
  const split = { input: 10, input_cache_creation_5m: 40_000, input_cache_creation_1h: 60_000 };
  test.each([
    ["Langfuse, by lifetime", langfuse(model, split)],
    ["Langfuse, with their sum", langfuse(model, { ...split, cache_creation_input_tokens: 100_000 })],
    [
      "Langfuse, with the rest",
      langfuse(model, { input: 10, input_cache_creation: 40_000, input_cache_creation_1h: 60_000 }),
    ],
    [
      "Langfuse, from LangChain",
      langfuse(model, {
        input: 10,
        input_ephemeral_5m_input_tokens: 40_000,
        input_ephemeral_1h_input_tokens: 60_000,
        total: 100_010,
      }),
    ],
    ["Langfuse, as Anthropic sent it", langfuse(model, { input_tokens: 10, ...native })],
    [
      "the conventions",
      genAi(model, {
        input_tokens: 100_010,
        "cache_creation.input_tokens": 100_000,
        "cache_creation.ephemeral_1h_input_tokens": 60_000,
      }),
    ],
    [
      "OpenInference",
      openInference(
        model,
        { prompt: 100_010, "prompt_details.cache_write": 100_000 },
        { "output.value": json({ usage: native }) },
      ),
    ],
    ["the AI SDK", vercel("anthropic.messages", model, 10, 0, { anthropic: { usage: native } })],
  ])("%s", (_, attributes) => {
    const call = callOf(attributes);
    expect(call.usage).toMatchObject({ input: 100_010, cacheWrite: 100_000, cacheWriteHour: 60_000 });
    expect(usd(call)).toBe(0.51003);
  });
});

describe("Gemini's thinking", () => {
  const model = "gemini-2.5-pro";
  const counts = { input_tokens: 4000, output_tokens: 2000 };
  const native = { prompt_token_count: 4000, candidates_token_count: 2000, thoughts_token_count: 12_500 };
  test.each([
    ["only in the total", genAi(model, { ...counts, total_tokens: 18_500 })],
    ["by its own name", genAi(model, { ...counts, thoughts_token_count: 12_500 })],
    ["by name and in the total", genAi(model, { ...counts, thoughts_token_count: 12_500, total_tokens: 18_500 })],
    [
      "already in the output",
      genAi(model, { ...counts, output_tokens: 14_500, thoughts_token_count: 12_500, total_tokens: 18_500 }),
    ],
    ["Langfuse, in the total", langfuse(model, { input: 4000, output: 2000, total: 18_500 })],
    ["Langfuse, by name", langfuse(model, { input: 4000, output: 2000, thoughts_token_count: 12_500 })],
    ["Langfuse, as Gemini sent it", langfuse(model, { ...native, total_token_count: 18_500 })],
    ["OpenInference", openInference(model, { prompt: 4000, completion: 2000, total: 18_500 })],
    [
      "the AI SDK",
      vercel("google.generative-ai", model, 4000, 2000, { google: { usageMetadata: { totalTokenCount: 18_500 } } }),
    ],
  ])("%s", (_, attributes) => {
    const call = callOf(attributes);
    expect(call.usage).toEqual({ input: 4000, output: 14_500, reasoning: 12_500 });
    expect(usd(call)).toBe(0.15);
  });

  test("is not what else the total holds", () => {
    const withTools = genAi(model, { ...counts, reasoning_tokens: 500, total_tokens: 6800 });
    expect(callOf(withTools).usage).toEqual({ input: 4300, output: 2500, reasoning: 500 });
    expect(callOf(genAi("claude-sonnet-4-5", { ...counts, total_tokens: 9000 })).usage).toEqual({
      input: 4000,
      output: 2000,
    });
  });
});

describe("audio", () => {
  const model = "gpt-realtime";
  const counts = { input_tokens: 1100, output_tokens: 2100 };
  const native = {
    prompt_tokens: 1100,
    completion_tokens: 2100,
    prompt_tokens_details: { audio_tokens: 1000 },
    completion_tokens_details: { audio_tokens: 2000 },
  };
  const printed = json(native).replaceAll('"', "'").replaceAll(":", ": ");
  test.each([
    ["the conventions", genAi(model, { ...counts, "audio.input_tokens": 1000, "audio.output_tokens": 2000 })],
    [
      "Pydantic AI",
      genAi(model, { ...counts, "details.input_audio_tokens": 1000, "details.output_audio_tokens": 2000 }),
    ],
    [
      "OpenInference",
      openInference(model, {
        prompt: 1100,
        completion: 2100,
        "prompt_details.audio": 1000,
        "completion_details.audio": 2000,
      }),
    ],
    [
      "Langfuse, taken out",
      langfuse(model, { input: 100, output: 100, input_audio_tokens: 1000, output_audio_tokens: 2000 }),
    ],
    [
      "Langfuse, left in",
      langfuse(model, { input: 1100, output: 2100, input_audio: 1000, output_audio: 2000, total: 3200 }),
    ],
    [
      "Langfuse, by modality",
      langfuse(model, {
        input: 0,
        output: 100,
        input_modality_1: 100,
        input_modality_4: 1000,
        output_modality_AUDIO: 2000,
      }),
    ],
    ["Langfuse, as OpenAI sent it", langfuse(model, native)],
    ["LiteLLM", { ...genAi(model, counts), "metadata.usage_object": printed }, "litellm"],
  ])("%s", (_, attributes, scope = undefined) => {
    const call = callOf(attributes, scope);
    expect(call.usage).toEqual({ input: 1100, output: 2100, audioInput: 1000, audioOutput: 2000 });
    expect(usd(call)).toBe(0.162);
  });

  test("Gemini lists it by modality, cached or not", () => {
    const audio = (count) => [
      { modality: "TEXT", token_count: 5 },
      { modality: "AUDIO", token_count: count },
    ];
    const usage_metadata = {
      prompt_token_count: 905,
      cached_content_token_count: 305,
      prompt_tokens_details: audio(900),
      cache_tokens_details: audio(300),
    };
    const attributes = { ...genAi("gemini-2.5-flash", {}), "gcp.vertex.agent.llm_response": json({ usage_metadata }) };
    expect(callOf(attributes, "gcp.vertex.agent").usage).toEqual({
      input: 905,
      // Gemini leaves out a count of zero.
      output: 0,
      cacheRead: 305,
      audioInput: 900,
      audioCacheRead: 300,
    });
  });
});

test.each([
  [
    { input: 10, input_cache_creation_1h: 100_000 },
    { input: 100_010, cacheWrite: 100_000, cacheWriteHour: 100_000 },
  ],
  [
    { input: 0, input_priority: 70, input_priority_cache_read: 30, output: 1, output_accepted_prediction_tokens: 4 },
    { input: 100, cacheRead: 30, output: 5 },
  ],
  [
    { input: 100, cached_content_token_count: 30, output: 5 },
    { input: 100, cacheRead: 30, output: 5 },
  ],
  [
    { input: 100, prompt_cache_hit_tokens: 30, prompt_cache_miss_tokens: 70 },
    { input: 100, cacheRead: 30 },
  ],
  [{ input: 10, input_audio_seconds: 60, web_searches: 2, input_other: -1, output_x: "many" }, { input: 10 }],
])("Langfuse's free-form usage %j", (sent, expected) => {
  expect(callOf(langfuse("gpt-4o", sent)).usage).toEqual(expected);
});
