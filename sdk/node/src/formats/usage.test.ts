import { expect, test } from "vitest";
import { recordReply } from "../attributes";
import { ModelReply } from "../reply";
import { anthropic } from "./anthropic";
import { gemini } from "./gemini";
import { openAiChat } from "./openai-chat";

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
