/** The APIs that fix steps are written for. The keys appear in links, as `api=`. */
export const APIS = [
  "openai",
  "openai_responses",
  "anthropic",
  "anthropic_vertex",
  "anthropic_bedrock",
  "gemini",
  "bedrock",
] as const;
export type Api = (typeof APIS)[number];

/** Anthropic's API is the same wherever it is hosted. */
export type BaseApi = Exclude<Api, "anthropic_vertex" | "anthropic_bedrock">;

export function baseOf(api: Api): BaseApi {
  return api === "anthropic_vertex" || api === "anthropic_bedrock" ? "anthropic" : api;
}

/** The frameworks that are also the client that makes each call. */
export const LIBRARIES = ["ai_sdk", "langgraph"] as const;
export type Library = (typeof LIBRARIES)[number];

export const LIBRARY_LABELS: Record<Library, string> = { ai_sdk: "AI SDK", langgraph: "LangChain" };

export const API_LABELS: Record<Api, string> = {
  openai: "OpenAI Chat",
  openai_responses: "OpenAI Responses",
  anthropic: "Anthropic",
  anthropic_vertex: "Anthropic on Vertex AI",
  anthropic_bedrock: "Anthropic on Bedrock",
  gemini: "Gemini",
  bedrock: "Bedrock",
};

export const LANGUAGES = ["typescript", "python"] as const;
export type Language = (typeof LANGUAGES)[number];

export const LANGUAGE_LABELS: Record<Language, string> = { typescript: "TypeScript", python: "Python" };

/** Text that differs by provider. What is said of `openai` or `anthropic` holds for their other APIs, unless those have their own. */
export type ByApi = Partial<Record<Api, string>>;

export function textFor(texts: ByApi | undefined, api: Api): string | undefined {
  return texts?.[api] ?? texts?.[api === "openai_responses" ? "openai" : baseOf(api)];
}
