import type { Api } from "@/lib/causes/apis";

/** What the stand-in holds each model to. Stated apart from the product's table, so that an error there shows. */
export const MODELS: Record<string, { maximum: number; thinks?: "effort" | "budget" }> = {
  "gpt-4o": { maximum: 16_384 },
  "gpt-5": { maximum: 128_000, thinks: "effort" },
  "claude-3-haiku-20240307": { maximum: 4096 },
  "claude-sonnet-4-5": { maximum: 64_000, thinks: "budget" },
  "claude-opus-4-7": { maximum: 128_000, thinks: "effort" },
  "claude-opus-4-1@20250805": { maximum: 32_000, thinks: "budget" },
  "anthropic.claude-opus-4-1-20250805-v1:0": { maximum: 32_000, thinks: "budget" },
  "us.anthropic.claude-sonnet-4-5-20250929-v1:0": { maximum: 64_000, thinks: "budget" },
  "us.anthropic.claude-opus-4-7": { maximum: 128_000, thinks: "effort" },
  "us.amazon.nova-pro-v1:0": { maximum: 10_000 },
  "gemini-2.5-flash": { maximum: 65_535, thinks: "budget" },
  "gemini-3-pro-preview": { maximum: 65_535, thinks: "effort" },
};

/** A model, and the limit at which its answers were truncated, if they were. */
export type Situation = [model: string, truncatedAt?: number];

const OPENAI: Situation[] = [["gpt-5"], ["gpt-4o", 4096], ["gpt-4o", 12_000], ["gpt-4o", 16_384], ["own-model", 8192]];

/** For each API: room to spare, a retry or a suggestion that the maximum stops, and no room at all. */
export const SITUATIONS: Record<Api, Situation[]> = {
  openai: OPENAI,
  openai_responses: OPENAI,
  anthropic: [
    ["claude-opus-4-7"],
    ["claude-3-haiku-20240307", 2048],
    ["claude-sonnet-4-5", 6000],
    ["claude-sonnet-4-5", 64_000],
    ["claude-opus-4-7", 64_000],
    ["own-model", 30_000],
  ],
  anthropic_vertex: [["claude-opus-4-7"], ["claude-opus-4-1@20250805", 4096], ["claude-opus-4-1@20250805", 16_000]],
  anthropic_bedrock: [["us.anthropic.claude-opus-4-7"], ["anthropic.claude-opus-4-1-20250805-v1:0", 8192]],
  gemini: [["gemini-3-pro-preview"], ["gemini-2.5-flash", 256], ["gemini-2.5-flash", 40_000]],
  bedrock: [
    ["us.anthropic.claude-opus-4-7"],
    ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", 40_000],
    ["us.amazon.nova-pro-v1:0", 4096],
  ],
};
