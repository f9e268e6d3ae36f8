import { isOneOf } from "@/lib/base/values";
import type { DerivedSpan, StoredAttributes } from "@/lib/spans/types";
import { APIS, type Api, LANGUAGES, type Language } from "./apis";
import { type Framework, frameworkFor } from "./frameworks";

/** What the reader's application is written with. */
export interface Stack {
  api: Api;
  framework?: Framework;
  language: Language;
  /** The model and the output limit of a typical call. */
  model?: string;
  limit?: number;
}

type Maker = "openai" | "anthropic" | "gemini";

/** The client that made a call, by the names that senders give themselves, their variants or that client. */
const CLIENTS: [RegExp, Maker | Framework][] = [
  [/^(?:vercel-ai|ai-sdk)/, "ai_sdk"],
  [/langchain/, "langgraph"],
  [/^(?:\w+-)?openai$/, "openai"],
  [/anthropic|^claude-code$/, "anthropic"],
  [/^google-genai$/, "gemini"],
];

const CHAT_MODEL_CLASS = /^(?:Azure)?Chat(?:OpenAI|Anthropic|Google|Vertex|Bedrock|Mistral|Groq|Ollama|DeepSeek)/;

const SDK_LANGUAGES = new Map<unknown, Language>([
  ["python", "python"],
  ["nodejs", "typescript"],
  ["webjs", "typescript"],
]);

/** Words that only the Responses API ends with. */
const RESPONSES_WORDS = ["completed", "incomplete", "failed", "max_output_tokens"];
/** Where senders name the provider, some with the API after it. */
const PROVIDER_KEYS = ["gen_ai.provider.name", "gen_ai.system", "ai.model.provider"];

interface ApiClues {
  client?: string;
  provider?: string;
  model?: string;
  responses?: boolean;
}

function anthropicHost({ provider, model = "" }: ApiClues): Api {
  if (provider === "bedrock" || /anthropic\.|^arn:/.test(model)) return "anthropic_bedrock";
  return provider === "vertex" || provider === "gemini" || model.includes("@") ? "anthropic_vertex" : "anthropic";
}

/** By the client, then by the model, then by the provider. Most providers copy OpenAI's Chat Completions. */
function apiOf(clues: ApiClues): Api {
  const { client, provider, model, responses } = clues;
  const openAi = responses ? "openai_responses" : "openai";
  if (client === "openai") return openAi;
  if (client === "gemini") return "gemini";
  if (client === "anthropic" || provider === "anthropic") return anthropicHost(clues);
  const atGoogle = provider === "vertex" || provider === "gemini";
  if (/claude/i.test(model ?? "") && (atGoogle || provider === "azure-ai")) return anthropicHost(clues);
  if (provider === "bedrock") return "bedrock";
  return atGoogle ? "gemini" : openAi;
}

function clientsOf({ span: { facts, attributes, name } }: DerivedSpan): string[] {
  // LangSmith and Langfuse also wrap the providers' own clients, and name LangChain's models by their class.
  const library = CHAT_MODEL_CLASS.test(name) ? "langchain" : facts.library;
  const names = [library, facts.sender, facts.variant, attributes["lastword.client"]];
  return CLIENTS.filter(([pattern]) => names.some((one) => pattern.test(`${one}`))).map(([, client]) => client);
}

/** What a call was made with, by all the spans of its trace that describe it. */
export function stackOfCall(call: DerivedSpan, spans: DerivedSpan[], resource: StoredAttributes = {}): Partial<Stack> {
  const accounts = [call, ...spans.filter(({ callSpanId }) => callSpanId === call.span.spanId)];
  const clients = accounts.flatMap(clientsOf);
  const framework = (["langgraph", "ai_sdk"] as const).find((library) => clients.includes(library));
  const responses =
    RESPONSES_WORDS.includes(call.outcome.finish_raw ?? "") ||
    accounts.some(
      ({ span }) =>
        span.facts.responsesApi || PROVIDER_KEYS.some((key) => `${span.attributes[key]}`.endsWith(".responses")),
    );
  const { provider, model } = call;
  const client = clients.find((one) => one !== "ai_sdk" && one !== "langgraph");
  const language = SDK_LANGUAGES.get(resource["telemetry.sdk.language"]);
  return { api: apiOf({ client, provider, model, responses }), framework, language, model, limit: call.maxTokens };
}

/** What the reader asked for, unchecked. */
type Choices = Partial<Record<"api" | "framework" | "language", string | null>>;

/** The reader's choices overrule what was seen. Where runs are explained, their framework overrules that of one call. */
export function stackFor(chosen: Choices, seen: Partial<Stack>, ofRuns?: Framework): Stack {
  return {
    ...seen,
    api: isOneOf(APIS, chosen.api) ? chosen.api : (seen.api ?? "openai"),
    framework: frameworkFor(chosen.framework ?? null, ofRuns ?? seen.framework),
    language: isOneOf(LANGUAGES, chosen.language) ? chosen.language : (seen.language ?? "typescript"),
  };
}
