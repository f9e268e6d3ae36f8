import { asLabel } from "@/lib/base/values";

/** The first pattern that matches names the provider. Hosts come before the makers whose models they serve. */
const PROVIDERS: [RegExp, string | null][] = [
  // Frameworks that put their own name where the provider's belongs.
  [/^(?:gcp\.vertex\.agent|strands-agents|spring_ai|langchain|none)$/, null],
  [/^(?:az|azure)[._]ai[._]inference/, "azure-ai"],
  [/^(?:az\.|azure)/, "azure-openai"],
  [/bedrock|^aws$/, "bedrock"],
  [/vertex/, "vertex"],
  [/gemini|^google|^gcp\.gen_ai/, "gemini"],
  [/^x_?ai\b/, "xai"],
  [/^mistral/, "mistral"],
  [/^together/, "together"],
  [/^cohere/, "cohere"],
  [/^ollama/, "ollama"],
];

/** One name for each provider, whatever the sender calls it: `openai.chat` is `openai`, `gcp.gemini` is `gemini`. */
export function normalizeProvider(sent: unknown): string | undefined {
  if (sent === "openai" || sent === "anthropic") return sent;
  const name = typeof sent === "string" ? asLabel(sent.toLowerCase()) : undefined;
  if (!name) return undefined;
  const known = PROVIDERS.find(([pattern]) => pattern.test(name));
  if (known) return known[1] ?? undefined;
  return name.replace(/\.(?:chat|responses|messages|completions?|embeddings?)$/, "") || undefined;
}

const MAKERS: [RegExp, string][] = [
  [/^(?:[a-z]{2,6}\.)?(?:amazon|anthropic|meta|mistral|cohere)\.|^arn:aws:bedrock/, "bedrock"],
  [/^(?:gpt-(?!oss)|chatgpt-|o\d\b|text-embedding-(?:3|ada))/, "openai"],
  [/^claude-/, "anthropic"],
  [/^(?:models\/)?gemini-/, "gemini"],
];

/** For senders that name no provider. */
export function providerOfModel(model: string | undefined): string | undefined {
  return model === undefined ? undefined : MAKERS.find(([pattern]) => pattern.test(model))?.[1];
}
