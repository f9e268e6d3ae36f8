import type { Api, Language } from "./apis";
import { ANTHROPIC } from "./sdks/anthropic";
import { BEDROCK } from "./sdks/bedrock";
import { GEMINI } from "./sdks/gemini";
import { OPENAI_CHAT } from "./sdks/openai-chat";
import { OPENAI_RESPONSES } from "./sdks/openai-responses";
import type { SdkPair } from "./sdks/sdk";
import type { Snippet, SnippetValues } from "./types";

const SDKS: Record<Api, SdkPair> = {
  openai: OPENAI_CHAT,
  openai_responses: OPENAI_RESPONSES,
  anthropic: ANTHROPIC,
  gemini: GEMINI,
  bedrock: BEDROCK,
};

const USUAL_LIMIT = 2048;
const LIMIT_STEP = 4;
/** Every current model can write this much, and Anthropic's clients still allow it without streaming. */
const SAFE_LIMIT = 8192;

/** A limit worth trying after one that was too low. It is a starting point: a cut answer hides its full length. */
export function valuesAfter(limitReached?: number): SnippetValues {
  if (!limitReached) return { limit: USUAL_LIMIT };
  return { limit: Math.max(Math.min(limitReached * LIMIT_STEP, SAFE_LIMIT), limitReached * 2) };
}

export function renderSnippet(snippet: Snippet, api: Api, language: Language, values = valuesAfter()): string {
  const source = snippet[language](SDKS[snippet.api ?? api][language], values);
  return source.includes("json.loads") ? `import json\n\n${source}` : source;
}
