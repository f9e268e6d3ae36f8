import type { Target } from "../attributes";

/** Services that speak OpenAI's API, under the names that the GenAI conventions give them. */
const PROVIDER_BY_HOST: [RegExp, string][] = [
  [/\.(?:openai|cognitiveservices|services\.ai)\.azure\.com$/, "azure.ai.openai"],
  [/^bedrock[\w-]*\.[\w-]+\.(?:amazonaws\.com|api\.aws)$/, "aws.bedrock"],
  [/aiplatform\.googleapis\.com$/, "gcp.vertex_ai"],
  [/^generativelanguage\.googleapis\.com$/, "gcp.gemini"],
  [/^api\.anthropic\.com$/, "anthropic"],
  [/^api\.deepseek\.com$/, "deepseek"],
  [/^api\.groq\.com$/, "groq"],
  [/^api\.mistral\.ai$/, "mistral_ai"],
  [/^api\.perplexity\.ai$/, "perplexity"],
  [/^api\.together\.(?:ai|xyz)$/, "together"],
  [/^api\.x\.ai$/, "x_ai"],
  [/^openrouter\.ai$/, "openrouter"],
];

export function providerAt(host: string | undefined): string | undefined {
  return PROVIDER_BY_HOST.find(([pattern]) => pattern.test(host ?? ""))?.[1];
}

export function serverOf(baseUrl: unknown): Pick<Target, "host" | "port"> {
  if (typeof baseUrl !== "string" || !URL.canParse(baseUrl)) return {};
  const { hostname, port, protocol } = new URL(baseUrl);
  return { host: hostname, port: Number(port) || (protocol === "http:" ? 80 : 443) };
}
