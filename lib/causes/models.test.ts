import { expect, test } from "vitest";
import { limitsOf } from "./models";

test.each([
  [
    16_384,
    "gpt-4o gpt-4o-2024-08-06 gpt-4o-mini openai/gpt-4o azure/GPT-4o ft:gpt-4o-mini-2024-07-18:acme::a1 gpt-5.2-chat-latest",
  ],
  [4096, "gpt-4o-2024-05-13 gpt-35-turbo gpt-3.5-turbo-0125 gpt-4 gpt-4-1106-preview claude-3-haiku@20240307"],
  [32_768, "gpt-4.1 gpt-4.1-mini-2025-04-14"],
  [100_000, "o1 o3-mini openai/o4-mini-2025-04-16 ft:o4-mini-2025-04-16:acme"],
  [
    128_000,
    "gpt-5 gpt-5.1-codex claude-opus-4-7 anthropic/claude-sonnet-4.6 global.anthropic.claude-opus-4-6-v1 claude-sonnet-5",
  ],
  [8192, "claude-3-5-haiku-latest anthropic/claude-3.5-sonnet gemini-2.0-flash-001"],
  [
    64_000,
    "claude-sonnet-4-20250514 claude-sonnet-4@20250514 claude-sonnet-4-0 anthropic/claude-sonnet-4 claude-opus-4-5",
  ],
  [
    64_000,
    "us.anthropic.claude-sonnet-4-5-20250929-v1:0 arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-haiku-4-5-20251001-v1:0",
  ],
  [32_000, "claude-opus-4-20250514 claude-opus-4-1@20250805 anthropic/claude-opus-4.1 claude-4-opus-20250514"],
  [65_535, "models/gemini-2.5-pro google/gemini-2.5-flash-lite gemini-3-pro-preview gemini-flash-latest"],
  [10_000, "us.amazon.nova-pro-v1:0"],
  [undefined, "support-bot gpt-oss-120b llama3.1:8b claude-opus-4-9 gemini-2.5-flash-image solar-pro1 olmo3"],
])("%s is the maximum of %s", (maximum, names) => {
  for (const name of names.split(" ")) expect(limitsOf(name)?.maximum, name).toBe(maximum);
});
