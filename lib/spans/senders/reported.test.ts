import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { decodeSpans } from "@/lib/otlp/decode";
import { chat, derive, otlpSpan } from "@/testing/read-spans";
import { event } from "@/testing/sender-samples";

const json = JSON.stringify;
const callsOf = (spans) => derive(spans).filter(({ role }) => role === "call");
const summary = ({ outcome, chips, marks, usage }) =>
  [outcome.finish_normalized, outcome.error_kind, ...chips, ...marks, usage.output].filter(Boolean).join(" ");
const endingsOf = (spans) => callsOf(spans).map(summary);

// Written after public bug reports and the libraries' source, with made-up text.
test.each([
  ["twin-sibling", ["length truncated 40"]],
  ["twin-under-wrapper", ["length truncated 40"]],
  ["parallel-calls", ["stop 9", "stop 9"]],
  ["vllm-under-client", ["length truncated 16"]],
  ["logfire-stream", ["length truncated"]],
  ["logfire-agents-response", ["length truncated 30"]],
  ["langsmith-prompt-run", ["stop 9"]],
  ["llamaindex-helper", ["unknown not_reported 9"]],
  ["bedrock-embedding", ["stop 20"]],
  ["bedrock-stop-reason", ["length truncated 40"]],
  ["native-finish", ["error finish_error"]],
  ["agents-stream-incomplete", ["length truncated"]],
  ["generate-object-no-text", ["unknown empty_response"]],
  ["adk-limit-span", ["tool_calls 12"]],
])("%s has the calls %j", (name, expected) => {
  const request = JSON.parse(readFileSync(`testing/fixtures/reported/${name}.json`, "utf8"));
  const { records } = decodeSpans(request, { oldestUs: 0, newestUs: Number.MAX_SAFE_INTEGER });
  expect(endingsOf(records)).toEqual(expected);
  expect(json(derive(records))).not.toContain("CANARY");
});

const own = (operation, attributes) => chat(undefined, { "gen_ai.operation.name": operation, ...attributes });
const generations = (kwargs) => ({
  "openinference.span.kind": "LLM",
  "output.value": json({
    generations: [[{ message: { lc: 1, id: ["AIMessage"], kwargs: { content: "", ...kwargs } } }]],
  }),
});
const ADK = { scope: "gcp.vertex.agent", name: "call_llm" };
const GEMINI = { "gen_ai.request.model": "gemini-2.5-flash" };

test.each([
  [
    "an operation of its own that wrote",
    own("generate_text", { "gen_ai.usage.output_tokens": 5 }),
    {},
    ["unknown not_reported 5"],
  ],
  ["one that failed", own("generate_text"), { statusCode: 2, statusMessage: "429 slow" }, ["error rate_limit failed"]],
  ["a reranker that failed", own("rerank"), { statusCode: 2 }, []],
  [
    "a span that lost its first attributes",
    { "gen_ai.completion.0.finish_reason": "length" },
    { droppedAttributes: 9 },
    ["length truncated"],
  ],
  ["a call labelled as an agent", chat("length", { "openinference.span.kind": "AGENT" }), {}, ["length truncated"]],
  [
    "Anthropic's refusal in LangChain",
    generations({ response_metadata: { stop_reason: "refusal" } }),
    {},
    ["refusal refusal"],
  ],
  [
    "a half-written tool call in LangChain",
    generations({ response_metadata: { finish_reason: "length" }, invalid_tool_calls: [{ name: "track", args: "{" }] }),
    {},
    ["length truncated"],
  ],
  [
    "LangSmith's failure with the status OK",
    { "langsmith.span.kind": "llm" },
    {
      statusCode: 1,
      events: [
        event("exception", {
          "exception.type": "Exception",
          "exception.message": `APIStatusError("Error code: 503 - {}")Traceback (most recent call last): timed out`,
        }),
      ],
    },
    ["error overloaded failed"],
  ],
  [
    "Genkit's pause for a tool",
    {
      "genkit:type": "action",
      "genkit:metadata:subtype": "model",
      "genkit:output": json({ finishReason: "interrupted" }),
    },
    {},
    ["tool_calls"],
  ],
  [
    "vLLM alone",
    { "gen_ai.latency.e2e": 1, "gen_ai.request.max_tokens": 16, "gen_ai.usage.completion_tokens": 16 },
    { name: "llm_request" },
    ["unknown likely_truncated 16"],
  ],
  ["an ADK callback's answer", GEMINI, { ...ADK, at: [1, 1.002] }, []],
  [
    "ADK's answer with no output count",
    chat("stop", { ...GEMINI, "gen_ai.usage.input_tokens": 9 }),
    ADK,
    ["stop empty_response"],
  ],
])("%s", (_, attributes, sketch, expected) => {
  expect(endingsOf([otlpSpan("a", attributes, sketch)])).toEqual(expected);
});

test.each([
  [30, ["length truncated 30"]],
  [7, ["unknown not_reported 30"]],
])("a graph's node that returns an answer of %i tokens, above a Langfuse call of 30", (tokens, expected) => {
  const answer = {
    content: "Half of it",
    response_metadata: { finish_reason: "length" },
    usage_metadata: { input_tokens: 90, output_tokens: tokens },
  };
  const node = { "langfuse.observation.type": "span", "langfuse.observation.output": json({ messages: [answer] }) };
  const call = {
    "langfuse.observation.type": "generation",
    "langfuse.observation.usage_details": json({ input: 90, output: 30 }),
  };
  expect(endingsOf([otlpSpan("root", node), otlpSpan("a", call)])).toEqual(expected);
});

const raw = (id, start, finish, tokens) =>
  otlpSpan(
    id,
    {
      "llm.openai.model": "gpt-4o",
      "llm.openai.choices": `[{'finish_reason': '${finish}', 'message': {'content': 'Hi'}}]`,
      "llm.openai.usage": `{'prompt_tokens': 20, 'completion_tokens': ${tokens}}`,
    },
    { scope: "litellm", name: "raw_gen_ai_request", at: [start, start + 1] },
  );
const written = (finish, attributes) =>
  chat(finish, { "llm.request.type": "acompletion", hidden_params: "{}", ...attributes });

test.each([
  ["nothing", {}, {}, []],
  ["the first call", written("length", { "gen_ai.usage.output_tokens": 16 }), {}, []],
  ["a failure", written(undefined), { statusCode: 2, statusMessage: "429 slow" }, ["error rate_limit failed"]],
])("LiteLLM's calls inside a request's span, on which it wrote %s", (_, attributes, sketch, more) => {
  const calls = callsOf([
    otlpSpan("root", attributes, { at: [0, 9], ...sketch }),
    raw("a", 1, "length", 16),
    raw("b", 3, "stop", 5),
  ]);
  expect(calls.map(summary)).toEqual([...more, "length truncated 16", "stop 5"]);
  for (const call of calls) expect(call).toMatchObject({ sender: "litellm", model: "gpt-4o", provider: "openai" });
});
