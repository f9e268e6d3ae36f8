export type DemoProvider = "openai" | "anthropic" | "gcp.gemini" | "aws.bedrock";

export interface Model {
  provider: DemoProvider;
  name: string;
  firstTokenMs: number;
  tokensPerSecond: number;
}

function model(provider: DemoProvider, name: string, firstTokenMs: number, tokensPerSecond: number): Model {
  return { provider, name, firstTokenMs, tokensPerSecond };
}

export const GPT = model("openai", "gpt-4.1", 520, 85);
export const GPT_MINI = model("openai", "gpt-4.1-mini", 410, 105);
export const GPT_REASONING = model("openai", "gpt-5-mini", 700, 120);
export const OPUS = model("anthropic", "claude-opus-4-5", 1500, 60);
export const SONNET = model("anthropic", "claude-sonnet-4-5", 950, 70);
export const HAIKU = model("anthropic", "claude-haiku-4-5", 430, 135);
export const GEMINI_FLASH = model("gcp.gemini", "gemini-2.5-flash", 380, 220);
export const GEMINI_PRO = model("gcp.gemini", "gemini-2.5-pro", 1300, 140);
export const BEDROCK_HAIKU = model("aws.bedrock", "us.anthropic.claude-haiku-4-5-20251001-v1:0", 560, 120);
export const BEDROCK_NOVA = model("aws.bedrock", "us.amazon.nova-lite-v1:0", 330, 190);

export type ScriptedEnding =
  | "stop"
  | "tool"
  | "length"
  | "empty"
  | "refusal"
  | "output_blocked"
  | "prompt_blocked"
  | "paused"
  | "malformed"
  | "stream_cut";

/** Each provider's own word. A cut stream has none. */
export const FINISH_WORDS: Record<DemoProvider, Partial<Record<ScriptedEnding, string>>> = {
  openai: {
    stop: "stop",
    tool: "tool_calls",
    length: "length",
    empty: "stop",
    refusal: "stop",
    output_blocked: "content_filter",
  },
  anthropic: {
    stop: "end_turn",
    tool: "tool_use",
    length: "max_tokens",
    empty: "end_turn",
    refusal: "refusal",
    paused: "pause_turn",
  },
  "gcp.gemini": {
    stop: "STOP",
    tool: "STOP",
    length: "MAX_TOKENS",
    empty: "STOP",
    output_blocked: "RECITATION",
    prompt_blocked: "PROHIBITED_CONTENT",
    malformed: "MALFORMED_FUNCTION_CALL",
  },
  "aws.bedrock": {
    stop: "end_turn",
    tool: "tool_use",
    length: "max_tokens",
    output_blocked: "guardrail_intervened",
  },
};
