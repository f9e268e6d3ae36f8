import { describe, expect, test } from "vitest";
import { CAPTURE_OFF, CAPTURE_ON, chat, derive, otlpSpan } from "@/testing/read-spans";
import { event, MARKER, SAMPLE_CALLS } from "@/testing/sender-samples";
import { SENDERS } from ".";

const json = JSON.stringify;
const keys = SENDERS.map(({ key }) => key).sort();

test("every sender has a sample", () => {
  expect(SAMPLE_CALLS.map(([key]) => key).sort()).toEqual(keys);
});

test.each(SAMPLE_CALLS)("%s gives the ending, the counts and the conversation of a cut-off call", (sender, span) => {
  const said = (start) => [{ parts: [{ type: "text", text: expect.stringContaining(`${start} ${MARKER}`) }] }];
  expect(derive([span], [], CAPTURE_ON)[0]).toMatchObject({
    sender,
    role: "call",
    chips: ["truncated"],
    provider: "openai",
    model: expect.stringMatching(/gpt-4o$/),
    usage: { input: 90, output: 30 },
    maxTokens: 30,
    content: { input: said("Where is parcel"), output: said("Parcel") },
  });
});

const tokens = (input, output) => ({ "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output });
const parts = (...list) => ({ "gen_ai.output.messages": json([{ role: "assistant", parts: list }]) });
const TEXT = { type: "text", content: "Hello" };
const TOOL_CALL = { type: "tool_call", id: "call_1", name: "track" };
const STREAM = { "gen_ai.request.stream": true };
const FIRST_CHUNK = { "gen_ai.response.time_to_first_chunk": 0.2 };
const failed = (statusMessage, type) => ({
  statusCode: 2,
  statusMessage,
  events: type ? [event("exception", { "exception.type": type })] : [],
});
const root = otlpSpan("root", {}, { at: [0, 100] });
const callsOf = (spans, logs) => derive([root, ...spans], logs).filter(({ role }) => role === "call");

/** Each row is a name, attributes, the finish with its chips, marks and error kind, and the rest of the span. */
function endings(scope, rows, shared = {}) {
  test.each(rows.map(([name, attributes, ending, sketch]) => [name, ending, attributes, sketch]))(
    "%s: %s",
    (_, ending, attributes, sketch) => {
      const [{ outcome, chips, marks }] = callsOf([otlpSpan("a", attributes, { scope, ...shared, ...sketch })]);
      expect([outcome.finish_normalized, ...chips, ...marks, outcome.error_kind].filter(Boolean).join(" ")).toBe(
        ending,
      );
    },
  );
}

test.each([
  ["@traceloop/instrumentation-anthropic", 110],
  ["@openlit/instrumentation-anthropic", 110],
  ["com.anthropic.sdk.typescript", 90],
])("%s's 90 input tokens beside 20 from the cache are %i", (scope, input) => {
  const counts = { ...tokens(90, 30), "gen_ai.usage.cache_read.input_tokens": 20, "gen_ai.provider.name": "anthropic" };
  expect(callsOf([otlpSpan("a", chat("stop", counts), { scope })])[0].usage).toEqual({
    input,
    output: 30,
    cacheRead: 20,
  });
});

describe("the conventions", () => {
  const first = { "gen_ai.system": "openai", "gen_ai.request.model": "m" };
  const choice = (body) => ({ events: [event("gen_ai.choice", { "gen_ai.event.content": json(body) })] });
  endings("app", [
    [
      "a list printed by Python",
      chat(undefined, { "gen_ai.response.finish_reasons": "['length']" }),
      "length truncated",
    ],
    ["an operation in capitals", chat(undefined, { "gen_ai.operation.name": " Chat" }), "unknown not_reported"],
    ["an operation of the sender's own", chat("length", { "gen_ai.operation.name": "draft" }), "length truncated"],
    ["a printed null", chat("None"), "unknown not_reported"],
    [
      "a stream with no finish from an unknown sender",
      chat(undefined, { ...STREAM, ...FIRST_CHUNK }),
      "unknown not_reported",
    ],
    ["an answer that is an empty JSON list", chat("stop", { "gen_ai.completion": "[]", ...tokens(9, 1) }), "stop"],
    [
      "a choice packed into one attribute",
      first,
      "content_filter blocked",
      choice({ finish_reason: "content_filter" }),
    ],
    ["a choice without its content", first, "stop", choice({ finish_reason: "stop", message: {} })],
    [
      "a whole tool loop in one span",
      chat("stop", parts(TOOL_CALL, { type: "tool_call_response", id: "call_1" }, TEXT)),
      "stop",
    ],
    ["a tool call that nothing followed", chat("STOP", parts(TOOL_CALL)), "tool_calls tool_call_dropped"],
  ]);
});

describe("OpenTelemetry for Node's OpenAI client", () => {
  const responses = { "gen_ai.response.id": "resp_1" };
  endings("@opentelemetry/instrumentation-openai", [
    ["an empty list of finishes", chat(undefined, { "gen_ai.response.finish_reasons": [] }), "unknown stream_cut"],
    ["a made-up stop with no usage", chat("stop", responses), "unknown not_reported"],
    ["a status at the head of the message", chat(undefined), "error failed rate_limit", failed("429 Slow down")],
  ]);
});

describe("OpenTelemetry for Google's Python client", () => {
  const method = (name) => ({
    ...chat(undefined, tokens(0, 0)),
    "gen_ai.response.finish_reasons": [],
    "code.function.name": `google.genai.Models.${name}`,
  });
  endings("opentelemetry.instrumentation.google_genai", [
    ["a blocked prompt", { ...method("generate_content"), "error.type": "BLOCKED_SAFETY" }, "content_filter blocked"],
    ["a plain call with no finish", method("generate_content"), "unknown not_reported"],
    ["a stream with no finish", method("generate_content_stream"), "unknown stream_cut"],
  ]);
});

describe("the Anthropic SDK", () => {
  const broke = (type) => chat(undefined, { ...STREAM, "error.type": type, "http.response.status_code": 200 });
  endings("com.anthropic.sdk.typescript", [
    ["a stream that just ended", broke("api_error"), "error stream_cut failed unknown", { statusCode: 2 }],
    ["an error event", broke("overloaded_error"), "error failed overloaded", { statusCode: 2 }],
    ["a stream that the caller left", chat(undefined, STREAM), "error cancelled cancelled"],
  ]);
});

describe("OpenLLMetry", () => {
  const blank = { "gen_ai.response.id": "resp_1", ...parts({ type: "text", content: "" }) };
  endings("@traceloop/instrumentation-openai", [
    ["a blank that hides a tool call", chat("stop", { ...blank, ...tokens(20, 18) }), "stop"],
    ["a blank that cost nothing", chat("stop", { ...blank, ...tokens(20, 0) }), "stop empty_response"],
    ["a refusal under the older keys", chat("stop", { "gen_ai.completion.0.refusal": "No." }), "refusal refusal"],
    ["a healthy stream with no finish", chat(undefined, parts(TEXT)), "unknown not_reported"],
  ]);
});

describe("OpenInference", () => {
  const body = (value) => ({ "openinference.span.kind": "LLM", "output.value": json(value) });
  const incomplete = { status: "incomplete", output: [], incomplete_details: { reason: "content_filter" } };
  endings("@arizeai/openinference-instrumentation-openai", [
    [
      "a refusal",
      body({ choices: [{ finish_reason: "stop", message: { role: "assistant", refusal: "No." } }] }),
      "refusal refusal",
    ],
    ["a filtered response", body(incomplete), "content_filter blocked"],
    ["hidden outputs", { ...body({}), "output.value": "__REDACTED__" }, "unknown not_reported"],
  ]);
});

test("a counted stream without a finish is whole under Python's OpenInference", () => {
  const attributes = {
    "openinference.span.kind": "LLM",
    "llm.system": "openai",
    "llm.invocation_parameters": json({ stream: true }),
    "llm.token_count.completion": 3,
    "output.value": json({ choices: [{ message: { content: "Yes" } }] }),
  };
  const [call] = callsOf([otlpSpan("a", attributes, { scope: "openinference.instrumentation.openai", statusCode: 1 })]);
  expect([call.chips, call.marks]).toEqual([[], ["not_reported"]]);
});

describe("OpenLIT", () => {
  const stream = (provider) => ({ "gen_ai.request.is_stream": true, "gen_ai.provider.name": provider });
  endings("@openlit/instrumentation-openai", [
    ["a Gemini stream with no finish", chat(undefined, stream("gemini")), "unknown stream_cut"],
    [
      "a Responses stream that only says it completed",
      chat("completed", { ...stream("openai"), ...tokens(0, 0), "gen_ai.response.id": "resp_1" }),
      "unknown not_reported",
    ],
    ["a tool call beside the output", chat("completed", { "gen_ai.tool.name": "track", ...parts() }), "tool_calls"],
  ]);
});

describe("Langfuse", () => {
  const generation = (fields) =>
    Object.fromEntries(
      Object.entries({ type: "generation", ...fields }).map(([key, value]) => [`langfuse.observation.${key}`, value]),
    );
  endings("langfuse-sdk", [
    ["a Chat answer", generation({ output: "Hello" }), "unknown not_reported"],
    [
      "an error with no span status",
      generation({ level: "ERROR", status_message: "401 Bad key" }),
      "error failed auth",
    ],
    [
      "a stream left in progress",
      generation({ "metadata.status": "in_progress", completion_start_time: "1970-01-01T00:00:01.200Z" }),
      "unknown stream_cut",
    ],
    ["a Chat stream's finish", generation({ "metadata.finish_reason": "length" }), "length truncated"],
    ["version 5's quoted finish", generation({ "metadata.finish_reason": '"length"' }), "length truncated"],
    [
      "version 5's quoted status",
      generation({
        "metadata.status": '"incomplete"',
        "metadata.incomplete_details": '{"reason":"max_output_tokens"}',
      }),
      "length truncated",
    ],
  ]);

  test("version 5's quotes are no part of a provider, an agent's name or a kept value", () => {
    const tenant = "langfuse.trace.metadata.tenant";
    const graph = {
      "langfuse.observation.type": "agent",
      "langfuse.observation.metadata.lc_agent_name": '"tutor"',
    };
    const call = { ...generation({ "metadata.ls_provider": '"openai"' }), [tenant]: '"acme"', note: '"said"' };
    const policy = { ...CAPTURE_OFF, keptAttributes: [tenant, "note"] };
    const [, derived] = derive(
      [otlpSpan("root", graph, { name: "tutor", at: [0, 3] }), otlpSpan("a", call)],
      [],
      policy,
    );
    const kept = { [tenant]: "acme", note: '"said"' };
    expect(derived).toMatchObject({
      provider: "openai",
      dimensions: { operation: "tutor", kept },
      span: { attributes: kept },
    });
  });
});

describe("the AI SDK", () => {
  const stream = (word, provider = "openai.chat") => ({
    "ai.operationId": "ai.streamText.doStream",
    "ai.model.provider": provider,
    "ai.response.finishReason": word,
  });
  endings("ai", [
    ["version 5's cut", stream("unknown"), "unknown stream_cut"],
    ["version 6's cut", stream("other"), "unknown stream_cut"],
    ["another ending that was counted", { ...stream("other"), ...tokens(20, 9) }, "other not_reported"],
    ["Anthropic's refusal", stream("content-filter", "anthropic.messages"), "refusal refusal"],
    ["version 7's cut", chat("interrupted"), "unknown stream_cut", { scope: "gen_ai" }],
  ]);
});

describe("LiteLLM", () => {
  const request = (attributes) =>
    otlpSpan("a", chat("stop", { "llm.request.type": "completion", ...attributes }), { scope: "litellm" });

  test("the provider's own word in the raw reply wins", () => {
    const sketch = { scope: "litellm", name: "raw_gen_ai_request", parentSpanId: "a" };
    const calls = callsOf([request(), otlpSpan("raw", { "llm.anthropic.stop_reason": "pause_turn" }, sketch)]);
    expect(calls).toMatchObject([{ outcome: { finish_raw: "pause_turn", incomplete: true } }]);
  });

  test("cache and reasoning counts come from its usage object", () => {
    const printed =
      "{'completion_tokens_details': {'reasoning_tokens': 8}, 'prompt_tokens_details': {'cached_tokens': 64}}";
    const [{ usage }] = callsOf([request({ ...tokens(90, 30), "metadata.usage_object": printed })]);
    expect(usage).toEqual({ input: 90, output: 30, cacheRead: 64, reasoning: 8 });
  });
});

describe("Pydantic AI", () => {
  const firstChunk = { "gen_ai.client.operation.time_to_first_chunk": 0.2 };
  endings("pydantic-ai", [
    ["text that is hidden", chat("stop", parts({ type: "text" })), "stop"],
    ["a structured result from Gemini", chat("stop", parts({ ...TOOL_CALL, name: "final_result" })), "tool_calls"],
    ["a search that the provider ran", chat("stop", parts({ ...TOOL_CALL, builtin: true }, TEXT)), "stop"],
    ["a stream that broke off", chat(undefined, { ...firstChunk, ...parts(TEXT) }), "unknown stream_cut"],
    ["a paused stream", chat(undefined, { ...firstChunk, ...parts(TEXT), ...tokens(9, 9) }), "unknown not_reported"],
    [
      "an HTTP error",
      chat(undefined),
      "error failed overloaded",
      failed("ModelHTTPError: status_code: 529, model_name: m"),
    ],
  ]);
});

describe("Google ADK", () => {
  const scope = "gcp.vertex.agent";
  const response = (value) => ({ "gen_ai.request.model": "gemini-2.5-flash", [`${scope}.llm_response`]: json(value) });
  const counts = (candidates_token_count, thoughts_token_count) => ({
    usage_metadata: {
      prompt_token_count: 90,
      cached_content_token_count: 64,
      candidates_token_count,
      thoughts_token_count,
    },
  });
  const callLlm = (id, attributes, sketch) => otlpSpan(id, attributes, { scope, name: "call_llm", ...sketch });
  endings(
    scope,
    [
      ["capture off", response({}), "unknown not_reported"],
      ["a blocked prompt", response({ error_code: "PROHIBITED_CONTENT" }), "content_filter blocked"],
      ["a finish given as an error code", response({ error_code: "MALFORMED_FUNCTION_CALL" }), "error finish_error"],
      [
        "thoughts that used the budget",
        response({ finish_reason: "MAX_TOKENS", ...counts(undefined, 30) }),
        "length truncated empty_response",
      ],
      ["a last chunk with no content", response({ finish_reason: "MAX_TOKENS", ...counts(30) }), "length truncated"],
    ],
    { name: "call_llm" },
  );

  test("thoughts count as output, once, though the inner span leaves them out", () => {
    const inner = otlpSpan("b", chat("stop", tokens(90, 30)), { scope, parentSpanId: "a" });
    const calls = callsOf([callLlm("a", { ...response(counts(30, 20)), ...tokens(90, 30) }), inner]);
    expect(calls.map(({ usage }) => usage)).toEqual([{ input: 90, output: 50, reasoning: 20, cacheRead: 64 }]);
  });

  test("a sub-agent's call is not the call that handed over to it", () => {
    const agent = otlpSpan("agent", {}, { scope, name: "agent_run [billing]", parentSpanId: "a" });
    expect(
      callsOf([callLlm("a", response({})), agent, callLlm("b", response({}), { parentSpanId: "agent" })]),
    ).toHaveLength(2);
  });

  test("two elided prompts are not the same prompt", () => {
    const calls = ["a", "b"].map((id, at) => otlpSpan(id, chat("safety"), { scope, at: [2 * at + 1, 2 * at + 2] }));
    const marks = (content) => {
      const log = { timeUs: 1, eventName: "gen_ai.user.message", attributes: {}, body: { content } };
      return callsOf(
        calls,
        calls.map(({ spanId }) => ({ ...log, spanId })),
      )[0].marks;
    };
    expect([marks("<elided>"), marks("Hello")]).toEqual([[], ["declined_retried"]]);
  });
});

describe("Strands", () => {
  const details = (attributes) => ({ events: [event("gen_ai.client.inference.operation.details", attributes)] });
  const output = (part, finish_reason) =>
    details({ "gen_ai.output.messages": json([{ parts: [part], finish_reason }]) });
  endings("strands.telemetry.tracer", [
    ["a guardrail on Bedrock", chat(undefined), "content_filter blocked", output(TEXT, "guardrail_intervened")],
    [
      "reasoning that used the budget",
      chat(undefined),
      "length truncated empty_response",
      output({ type: "reasoningContent", content: {} }, "max_tokens"),
    ],
    ["throttling", chat(undefined), "error failed rate_limit", failed("Slow down", "ModelThrottledException")],
  ]);
});

describe("Spring AI", () => {
  const wrapped = (type, cause) => ({
    statusCode: 2,
    statusMessage: "Failed",
    events: [
      event("exception", {
        "exception.type": type,
        "exception.stacktrace": `${type}\n\tat a\nCaused by: ${cause}\n\tat b`,
      }),
    ],
  });
  const ofAnthropic = (cause) => wrapped("com.anthropic.errors.AnthropicIoException", cause);
  endings("org.springframework.boot", [
    [
      "Gemini's error inside a bare one",
      chat(),
      "error failed rate_limit",
      wrapped("java.lang.RuntimeException", "com.google.genai.errors.ClientException: 429 RESOURCE_EXHAUSTED. Later"),
    ],
    [
      "a stream that its caller closed",
      chat(),
      "error cancelled cancelled",
      ofAnthropic("java.io.IOException: closed"),
    ],
    ["a reset", chat(), "error failed network", ofAnthropic("java.net.SocketException: Connection reset")],
  ]);
  test("placeholders for a model and for counts are no values", () => {
    const attributes = chat("STOP", {
      "gen_ai.request.model": "none",
      "gen_ai.response.model": "m",
      ...tokens("0", "0"),
    });
    const [{ model, usage, chips }] = callsOf([otlpSpan("a", attributes, { scope: "org.springframework.boot" })]);
    expect({ model, usage, chips }).toEqual({ model: "m", usage: {}, chips: [] });
  });
});

describe("Microsoft.Extensions.AI", () => {
  const error = parts({ type: "error", content: "No." });
  const thrown = (type, message) => [chat(undefined, { "error.type": type }), failed(message)];
  const errors = [
    ["System.ClientModel.ClientResultException", "HTTP 429 (insufficient_quota: insufficient_quota)", "failed quota"],
    [
      "System.Net.Http.HttpRequestException",
      "Response status code does not indicate success: 503 (x).",
      "failed overloaded",
    ],
    ["System.Threading.Tasks.TaskCanceledException", "A task was canceled.", "cancelled cancelled"],
    [
      "System.Threading.Tasks.TaskCanceledException",
      "The operation was cancelled because it exceeded the configured timeout of 0:01:40.",
      "failed timeout",
    ],
  ].map(([type, message, ending]) => {
    const [attributes, sketch] = thrown(type, message);
    return [message, attributes, `error ${ending}`, sketch];
  });
  endings("Experimental.Microsoft.Extensions.AI", [
    ["an error part in a finished answer", chat("stop", error), "refusal refusal"],
    ["an error part in a failed stream", chat(undefined, { ...error, ...FIRST_CHUNK }), "error finish_error"],
    [
      "blank text",
      chat("stop", parts({ type: "Microsoft.Extensions.AI.TextContent", content: {} })),
      "stop empty_response",
    ],
    ["a stream that broke off", chat(undefined, { ...STREAM, ...FIRST_CHUNK }), "unknown stream_cut"],
    ["a stream that never began", chat(undefined, STREAM), "unknown not_reported"],
    ...errors,
  ]);
});

describe("Semantic Kernel", () => {
  const finish = (word) => ({ "gen_ai.operation.name": "chat.completions", "gen_ai.response.finish_reason": word });
  const wrapped = `ServiceResponseException("<class 'x'> service failed", RateLimitError("Error code: 429 - {}"))`;
  endings("semantic_kernel.utils", [
    ["an unquoted list", finish("[Stop, ContentFilter]"), "content_filter blocked"],
    [".NET's missing finish", finish('["N/A"]'), "unknown not_reported"],
    ["Python's missing finish", finish("None"), "unknown not_reported"],
    ["a wrapped error", finish(undefined), "error failed rate_limit", failed(wrapped)],
  ]);

  test("the earlier names of the counts are read", () => {
    const counts = {
      "gen_ai.response.prompt_tokens": 90,
      "gen_ai.response.completion_tokens": 30,
      "gen_ai.request.max_token": 50,
    };
    const span = otlpSpan("a", { ...finish("[Stop]"), ...counts }, { scope: "Microsoft.SemanticKernel.Diagnostics" });
    expect(callsOf([span])).toMatchObject([{ usage: { input: 90, output: 30 }, maxTokens: 50 }]);
  });
});
