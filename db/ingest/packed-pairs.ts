// Stored spans refer to these pairs by position: append only. Each key must be in its list of `packed-keys.ts`.
import type { SpanFacts } from "@/lib/spans/facts";
import type { Pair } from "./packing";

const usual = (key: string, ...values: (string | number | boolean | string[])[]): Pair<unknown>[] =>
  values.map((value) => [key, value]);

export const FACT_PAIRS: readonly Pair<void>[] = [
  ...usual("kind", "call", "tool", "agent", "wrapper", "detail", "embedding"),
  ...usual("sender", "otel", "openinference", "openllmetry", "vercel-ai", "lastword-sdk"),
  ...usual("provider", "openai", "anthropic", "gemini"),
  ...usual("finish", ["stop"], ["tool_calls"], ["end_turn"], ["tool_use"]),
  ...usual("streaming", true, false),
];

/** Many attributes only repeat a fact that was read from them. */
export const ATTRIBUTE_PAIRS: readonly Pair<SpanFacts>[] = [
  ["gen_ai.provider.name", (facts) => facts.provider],
  ["gen_ai.system", (facts) => facts.provider],
  ["gen_ai.request.model", (facts) => facts.model],
  ["gen_ai.response.model", (facts) => facts.model],
  ["gen_ai.response.finish_reasons", (facts) => facts.finish],
  ["gen_ai.usage.input_tokens", (facts) => facts.usage?.input],
  ["gen_ai.usage.output_tokens", (facts) => facts.usage?.output],
  ["gen_ai.request.max_tokens", (facts) => facts.maxTokens],
  ["gen_ai.tool.name", (facts) => facts.tools?.[0]?.name],
  ["gen_ai.agent.name", (facts) => facts.own?.operation],
  ["gen_ai.conversation.id", (facts) => facts.own?.session],
  ["session.id", (facts) => facts.own?.session],
  ["user.id", (facts) => facts.own?.user],
  ["llm.provider", (facts) => facts.provider],
  ["llm.system", (facts) => facts.provider],
  ["llm.model_name", (facts) => facts.model],
  ["llm.token_count.prompt", (facts) => facts.usage?.input],
  ["llm.token_count.completion", (facts) => facts.usage?.output],
  ["ai.model.id", (facts) => facts.model],
  ["ai.response.model", (facts) => facts.model],
  ["ai.telemetry.functionId", (facts) => facts.own?.operation],
  ...usual("gen_ai.operation.name", "chat", "execute_tool", "invoke_agent", "embeddings", "generate_content"),
  ...usual("gen_ai.provider.name", "gcp.gemini", "gcp.vertex_ai", "aws.bedrock", "azure.ai.openai"),
  ...usual("gen_ai.tool.type", "function"),
  ...usual("openinference.span.kind", "LLM", "CHAIN", "TOOL", "AGENT"),
  ...usual("input.mime_type", "application/json", "text/plain"),
  ...usual("output.mime_type", "application/json", "text/plain"),
  ...usual("server.address", "api.openai.com", "api.anthropic.com"),
  ...usual("server.port", 443, 5432),
  ...usual("url.scheme", "https", "http"),
  ...usual("http.request.method", "POST", "GET"),
  ...usual("http.response.status_code", 200),
  ...usual("db.system.name", "postgresql"),
  ...usual("db.operation.name", "SELECT"),
];
