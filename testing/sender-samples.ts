import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import { chat, otlpSpan, type SpanSketch } from "./read-spans";

/** Stands in every prompt, answer, tool argument and error message below. */
export const MARKER = "MARKER-c41e";

const json = JSON.stringify;
const QUESTION = `Where is parcel ${MARKER}?`;
const ANSWER = `Parcel ${MARKER} left the dep`;
const USER = { role: "user", content: QUESTION };
const ASSISTANT = { role: "assistant", content: ANSWER };
const USAGE = { "gen_ai.usage.input_tokens": 90, "gen_ai.usage.output_tokens": 30, "gen_ai.request.max_tokens": 30 };
const MESSAGES = {
  "gen_ai.input.messages": json([{ role: "user", parts: [{ type: "text", content: QUESTION }] }]),
  "gen_ai.output.messages": json([{ role: "assistant", parts: [{ type: "text", content: ANSWER }] }]),
};
const COMPLETION = {
  choices: [{ message: ASSISTANT, finish_reason: "length" }],
  usage: { prompt_tokens: 90, completion_tokens: 30 },
};
const CURRENT = chat("length", { ...USAGE, ...MESSAGES });

export function event(name: string, attributes: Attributes): OtlpSpan["events"][number] {
  return { name, timeUs: 1_500_000, attributes };
}

const SKETCHES: Record<string, [Attributes, SpanSketch]> = {
  "lastword-sdk": [{ ...CURRENT, "lastword.finish_normalized": "length" }, { scope: "lastword-sdk" }],
  "anthropic-sdk": [
    chat(undefined, { ...USAGE, ...MESSAGES, "anthropic.message.stop_reason": "max_tokens" }),
    { scope: "com.anthropic.sdk.typescript" },
  ],
  "otel-openai": [CURRENT, { scope: "@opentelemetry/instrumentation-openai" }],
  "otel-python": [CURRENT, { scope: "opentelemetry.util.genai.handler" }],
  "otel-python-genai": [CURRENT, { scope: "opentelemetry.instrumentation.genai.openai" }],
  otel: [
    {
      "gen_ai.system": "openai",
      "gen_ai.request.model": "gpt-4o",
      ...USAGE,
      "gen_ai.response.finish_reasons": "length",
    },
    {
      events: [
        event("gen_ai.content.prompt", { "gen_ai.prompt": json([USER]) }),
        event("gen_ai.content.completion", { "gen_ai.completion": json([ASSISTANT]) }),
      ],
    },
  ],
  litellm: [
    { ...CURRENT, "llm.request.type": "completion", "gen_ai.response.finish_reasons": '["length"]' },
    { scope: "litellm", name: "litellm_request" },
  ],
  "vercel-ai": [
    {
      "ai.operationId": "ai.generateText.doGenerate",
      "ai.model.id": "gpt-4o",
      "ai.model.provider": "openai.chat",
      "ai.prompt.messages": json([USER]),
      "ai.response.text": ANSWER,
      "ai.response.finishReason": "length",
      ...USAGE,
    },
    { scope: "ai" },
  ],
  "vercel-ai-7": [CURRENT, { scope: "gen_ai" }],
  "google-adk": [
    {
      "gen_ai.system": "gcp.vertex.agent",
      "gen_ai.request.model": "openai/gpt-4o",
      "gcp.vertex.agent.llm_request": json({ contents: [{ role: "user", parts: [{ text: QUESTION }] }] }),
      "gcp.vertex.agent.llm_response": json({
        content: { role: "model", parts: [{ text: ANSWER }] },
        finish_reason: "MAX_TOKENS",
      }),
      ...USAGE,
    },
    { scope: "gcp.vertex.agent", name: "call_llm" },
  ],
  "pydantic-ai": [
    chat("length", {
      ...USAGE,
      events: json([
        { "event.name": "gen_ai.user.message", ...USER },
        { "event.name": "gen_ai.choice", message: ASSISTANT },
      ]),
    }),
    { scope: "pydantic-ai" },
  ],
  "microsoft-ai": [
    { ...CURRENT, "gen_ai.response.finish_reasons": '["length"]' },
    { scope: "Experimental.Microsoft.Extensions.AI" },
  ],
  "semantic-kernel": [
    chat(undefined, { ...USAGE, "gen_ai.response.finish_reason": '["Length"]' }),
    {
      scope: "Microsoft.SemanticKernel.Diagnostics",
      events: [
        event("gen_ai.user.message", { "gen_ai.event.content": json(USER) }),
        event("gen_ai.choice", { "gen_ai.event.content": json({ message: ASSISTANT, finish_reason: "Length" }) }),
      ],
    },
  ],
  strands: [
    chat(undefined, { ...USAGE, "gen_ai.system": "strands-agents" }),
    {
      scope: "strands.telemetry.tracer",
      events: [
        event("gen_ai.user.message", { content: json([{ text: QUESTION }]) }),
        event("gen_ai.choice", { message: json([{ text: ANSWER }]), finish_reason: "max_tokens" }),
      ],
    },
  ],
  "spring-ai": [
    chat(undefined, {
      "gen_ai.response.finish_reasons": '["LENGTH"]',
      "gen_ai.usage.input_tokens": "90",
      "gen_ai.usage.output_tokens": "30",
      "gen_ai.request.max_tokens": "30",
      "gen_ai.prompt": json([QUESTION]),
      "gen_ai.completion": ANSWER,
    }),
    { scope: "org.springframework.boot" },
  ],
  openlit: [{ ...CURRENT, "gen_ai.tool.args": QUESTION }, { scope: "@openlit/instrumentation-openai" }],
  openinference: [
    {
      "openinference.span.kind": "LLM",
      "llm.invocation_parameters": json({ model: "gpt-4o", max_tokens: 30, user: MARKER }),
      "llm.input_messages.0.message.role": "user",
      "llm.input_messages.0.message.content": QUESTION,
      "output.value": json({ choices: [{ message: ASSISTANT, finish_reason: "length" }] }),
      "llm.token_count.prompt": 90,
      "llm.token_count.completion": 30,
    },
    {},
  ],
  langfuse: [
    {
      "langfuse.observation.type": "generation",
      "langfuse.observation.model.name": "gpt-4o",
      "langfuse.observation.model.parameters": json({ max_output_tokens: 30 }),
      "langfuse.observation.input": json([USER]),
      "langfuse.observation.output": json(ASSISTANT),
      "langfuse.observation.usage_details": json({ input: 90, output: 30 }),
      "langfuse.observation.metadata.status": "incomplete",
      "langfuse.observation.metadata.incomplete_details": json({ reason: "max_output_tokens" }),
    },
    {},
  ],
  langsmith: [
    {
      "langsmith.span.kind": "llm",
      "langsmith.metadata.ls_provider": "openai",
      "langsmith.metadata.ls_model_name": "gpt-4o",
      "gen_ai.prompt": json({ messages: [[{ lc: 1, id: ["HumanMessage"], kwargs: { content: QUESTION } }]] }),
      "gen_ai.completion": json({ generations: [[{ text: ANSWER, generation_info: { finish_reason: "length" } }]] }),
      ...USAGE,
    },
    { scope: "langsmith" },
  ],
  logfire: [
    {
      "gen_ai.request.model": "gpt-4o",
      request_data: json({ messages: [USER], max_tokens: 30 }),
      response_data: json({ message: ASSISTANT, usage: COMPLETION.usage }),
      "gen_ai.response.finish_reasons": ["length"],
    },
    { scope: "logfire.openai", name: "Chat Completion with {request_data[model]!r}" },
  ],
  mlflow: [
    {
      "mlflow.spanType": json("CHAT_MODEL"),
      "mlflow.spanInputs": json({ model: "gpt-4o", messages: [USER], max_tokens: 30 }),
      "mlflow.spanOutputs": json(COMPLETION),
    },
    {},
  ],
  genkit: [
    {
      "genkit:type": "action",
      "genkit:metadata:subtype": "model",
      "genkit:name": "openai/gpt-4o",
      "genkit:input": json({ messages: [USER], config: { maxOutputTokens: 30 } }),
      "genkit:output": json({
        message: ASSISTANT,
        finishReason: "length",
        usage: { inputTokens: 90, outputTokens: 30 },
      }),
    },
    {},
  ],
  mastra: [{ ...CURRENT, "mastra.span.type": "model_inference" }, { scope: "@mastra/otel-exporter" }],
  // These two record less than the others, and are given the rest in the conventions' spelling.
  vllm: [{ ...CURRENT, "gen_ai.latency.e2e": 1 }, { name: "llm_request" }],
  "claude-code": [
    {
      ...MESSAGES,
      model: "gpt-4o",
      input_tokens: 90,
      output_tokens: 30,
      stop_reason: "max_tokens",
      "gen_ai.request.max_tokens": 30,
    },
    { scope: "com.anthropic.claude_code.tracing", name: "claude_code.llm_request" },
  ],
  openllmetry: [
    {
      "llm.request.type": "chat",
      "gen_ai.request.model": "gpt-4o",
      "gen_ai.prompt.0.role": "user",
      "gen_ai.prompt.0.content": QUESTION,
      "gen_ai.completion.0.content": ANSWER,
      "gen_ai.completion.0.finish_reason": "length",
      ...USAGE,
    },
    {},
  ],
};

/** For tests: one call, cut off at its limit of 30 tokens, in each sender's own spelling. */
export const SAMPLE_CALLS: [sender: string, span: OtlpSpan][] = Object.entries(SKETCHES).map(
  ([sender, [attributes, sketch]]) => [sender, otlpSpan("call", attributes, sketch)],
);
