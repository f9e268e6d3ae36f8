/** The APIs that fix steps are written for. The keys appear in links, as `api=`. */
export const APIS = ["openai", "openai_responses", "anthropic", "gemini", "bedrock"] as const;
export type Api = (typeof APIS)[number];

export const API_LABELS: Record<Api, string> = {
  openai: "OpenAI Chat",
  openai_responses: "OpenAI Responses",
  anthropic: "Anthropic",
  gemini: "Gemini",
  bedrock: "Bedrock",
};

export const LANGUAGES = ["typescript", "python"] as const;
export type Language = (typeof LANGUAGES)[number];

export const LANGUAGE_LABELS: Record<Language, string> = { typescript: "TypeScript", python: "Python" };

/** Text that differs by provider. What is said of `openai` holds for Responses too, unless that has its own. */
export type ByApi = Partial<Record<Api, string>>;

export function textFor(texts: ByApi | undefined, api: Api): string | undefined {
  return texts?.[api] ?? (api === "openai_responses" ? texts?.openai : undefined);
}

/** Words that only the Responses API ends with. */
const RESPONSES_WORDS = ["completed", "incomplete", "failed", "max_output_tokens"];

/** The API that a provider speaks. Most that are not named here copy OpenAI's Chat Completions. */
export function apiOf(provider: string, finishWord = ""): Api {
  if (/bedrock/i.test(provider)) return "bedrock";
  if (/anthropic/i.test(provider)) return "anthropic";
  if (/gemini|google|vertex|gcp/i.test(provider)) return "gemini";
  return /responses/i.test(provider) || RESPONSES_WORDS.includes(finishWord) ? "openai_responses" : "openai";
}

/** What each API calls its output limit. */
export const LIMIT_PARAMETERS: Record<Api, string> = {
  openai: "max_completion_tokens",
  openai_responses: "max_output_tokens",
  anthropic: "max_tokens",
  gemini: "maxOutputTokens",
  bedrock: "maxTokens",
};
