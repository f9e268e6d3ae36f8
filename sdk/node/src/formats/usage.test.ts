import { expect, test } from "vitest";
import { recordReply } from "../attributes";
import { ModelReply } from "../reply";
import { aiSdk } from "./ai-sdk";
import { anthropic } from "./anthropic";
import { gemini } from "./gemini";
import { openAiChat } from "./openai-chat";
import { openAiResponses } from "./openai-responses";

test.each([
  [
    anthropic,
    { usage: { input_tokens: 10, cache_creation_input_tokens: 90, cache_creation: { ephemeral_1h_input_tokens: 60 } } },
    { input_tokens: 100, "cache_creation.ephemeral_1h_input_tokens": 60 },
  ],
  [
    openAiChat,
    { usage: { prompt_tokens_details: { audio_tokens: 7 }, completion_tokens_details: { audio_tokens: 9 } } },
    { "audio.input_tokens": 7, "audio.output_tokens": 9 },
  ],
  [
    openAiChat,
    { model: "gemini-2.5-pro", usage: { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 } },
    { output_tokens: 105, "reasoning.output_tokens": 100 },
  ],
  [
    openAiChat,
    { usage: { prompt_tokens: 9, prompt_tokens_details: { cached_tokens: 4, cache_write_tokens: 8 } } },
    { input_tokens: 9, "cache_read.input_tokens": 4, "cache_creation.input_tokens": 5 },
  ],
  [
    openAiResponses,
    { object: "response", usage: { input_tokens: 9, input_tokens_details: { cache_write_tokens: 8 } } },
    { input_tokens: 9, "cache_creation.input_tokens": 8 },
  ],
  [
    aiSdk,
    {
      usage: {
        inputTokens: { total: 9, cacheRead: 8, cacheWrite: 8 },
        raw: { prompt_tokens: 9, prompt_tokens_details: { cached_tokens: 8, cache_write_tokens: 8 } },
      },
    },
    { input_tokens: 9, "cache_creation.input_tokens": 1 },
  ],
  [openAiChat, { choices: [{ usage: { prompt_tokens: 9 } }] }, { input_tokens: 9 }],
  [
    gemini,
    { usageMetadata: { promptTokenCount: 50, promptTokensDetails: [{ modality: "AUDIO", tokenCount: 40 }] } },
    { "audio.input_tokens": 40 },
  ],
])("a span holds the counts that have prices of their own: %#", (format, body, expected) => {
  const [reply, written] = [new ModelReply(), {}];
  format.read(body, reply);
  recordReply({ setAttribute: (key, value) => (written[key.replace("gen_ai.usage.", "")] = value) }, reply);
  expect(written).toMatchObject(expected);
});

test("a span holds Anthropic's compactions apart, and the model that took over", () => {
  const [reply, written] = [new ModelReply(), {}];
  const compaction = { type: "compaction", input_tokens: 100, cache_read_input_tokens: 5, output_tokens: 7 };
  const iterations = [compaction, compaction, { type: "message", input_tokens: 9 }];
  const events = [
    { type: "message_start", message: { model: "first", usage: { input_tokens: 9, iterations: [compaction] } } },
    { type: "content_block_start", content_block: { type: "fallback", to: { model: "second" } } },
    { type: "message_delta", usage: { output_tokens: 3, iterations } },
  ];
  for (const event of events) anthropic.readChunk(event, reply);
  recordReply({ setAttribute: (key, value) => (written[key] = value) }, reply);
  expect(written).toEqual({
    "gen_ai.response.model": "second",
    "gen_ai.usage.input_tokens": 9,
    "gen_ai.usage.output_tokens": 3,
    "lastword.model_switched": true,
    "lastword.compaction.input_tokens": 210,
    "lastword.compaction.output_tokens": 14,
    "lastword.compaction.cache_read.input_tokens": 10,
  });
});
