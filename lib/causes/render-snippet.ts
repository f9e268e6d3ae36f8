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

/** Imports that only some providers' pieces need. */
const IMPORTS = [
  ["json.loads", "import json"],
  ["OpenAI.Responses", 'import type OpenAI from "openai";'],
] as const;

const USUAL_LIMIT = 2048;
const USUAL_STEPS = 20;
const LIMIT_STEP = 4;
/** Nearly every model can write this much. Past it, the limit is only doubled. */
const SAFE_LIMIT = 8192;

/** A limit worth trying after one that was too low. It is a starting point: a cut answer hides its full length. */
export function valuesAfter(limitReached?: number): SnippetValues {
  if (!limitReached) return { limit: USUAL_LIMIT, steps: USUAL_STEPS };
  return { limit: Math.max(Math.min(limitReached * LIMIT_STEP, SAFE_LIMIT), limitReached * 2), steps: USUAL_STEPS };
}

export function renderSnippet(snippet: Snippet, api: Api, language: Language, values = valuesAfter()): string {
  const source = snippet[language](SDKS[snippet.api ?? api][language], values);
  const needed = IMPORTS.find(([use]) => source.includes(use));
  return needed ? `${needed[1]}\n\n${source}` : source;
}
