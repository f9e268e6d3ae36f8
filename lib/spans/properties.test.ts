import fc from "fast-check";
import { expect, test } from "vitest";
import { CAPTURE_OFF, CAPTURE_ON, chat, derive, otlpSpan, storedSpan } from "@/testing/read-spans";
import { deriveTrace } from "./derive-trace";
import { readLog } from "./read-log";
import { readSpan } from "./read-span";

const SECRET = "top secret";
const words = (text) => fc.constantFrom(...text.split(/\s+/));
const scope =
  words(`test litellm gen_ai gcp.vertex.agent com.anthropic.sdk.typescript @openlit/x @traceloop/x pydantic-ai
  strands Microsoft.Extensions.AI semantic_kernel org.springframework.boot @opentelemetry/instrumentation-openai`);

/** Keys that some reader looks into, none of which may ever be stored as text. */
const readKey = words(`gen_ai.input.messages gen_ai.output.messages gen_ai.response.finish_reasons gen_ai.response.id
  gen_ai.completion.0.content gen_ai.completion.0.finish_reason gen_ai.completion.0.tool_calls.0.name gen_ai.prompt.0.content
  gen_ai.usage.input_tokens gen_ai.usage.output_tokens gen_ai.usage.reasoning_tokens gen_ai.request.max_tokens
  gen_ai.response.time_to_first_chunk gen_ai.tool.call.id error.type error.code error.message http.response.status_code
  input.value output.value llm.finish_reason llm.invocation_parameters llm.output_messages.0.message.content
  llm.openai.choices llm.anthropic.stop_reason ai.response.text ai.response.toolCalls ai.response.providerMetadata
  ai.prompt.toolChoice langfuse.observation.output langfuse.observation.usage_details langfuse.observation.status_message
  langfuse.observation.completion_start_time gcp.vertex.agent.llm_response gcp.vertex.agent.llm_request
  lastword.finish_raw lastword.http_status lastword.tool_call.names lastword.request_hash finish_reason message content`);
const field = words(`role parts content type text name id function tool_calls refusal finish_reason choices candidates
  message output status error code stop_reason promptFeedback blockReason toString valueOf`);
const leaf = fc.oneof(
  fc.constantFrom(
    SECRET,
    `${SECRET} \0 \ud83c`,
    `429 {"code": "${SECRET}"}`,
    null,
    true,
    Number.NaN,
    -1,
    2 ** 40,
    1e308,
    7,
  ),
  words("text tool_call refusal stop length failed incomplete assistant"),
);
const { value: structure } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    leaf,
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(field, tie("value"), { maxKeys: 4 }),
  ),
}));
const anyValue = fc.oneof(
  structure,
  structure.map((value) => JSON.stringify(value)),
);
const anyAttributes = fc.dictionary(readKey, anyValue, { maxKeys: 12, size: "max" });
const marker = fc.constantFrom(
  chat(undefined),
  { "gen_ai.operation.name": "execute_tool" },
  { "openinference.span.kind": "LLM" },
  { "ai.operationId": "ai.streamText.doStream" },
  { "langfuse.observation.type": "generation", "langfuse.observation.level": "ERROR" },
);
const eventName = words("exception gen_ai.choice gen_ai.user.message gen_ai.client.inference.operation.details");

const anySpan = fc
  .record({
    marker,
    attributes: anyAttributes,
    scope,
    name: words("a raw_gen_ai_request"),
    statusCode: fc.nat(2),
    eventName,
    fields: anyAttributes,
  })
  .map(({ marker, attributes, eventName, fields, ...sketch }) =>
    otlpSpan(
      "a",
      { ...attributes, ...marker },
      { ...sketch, statusMessage: SECRET, events: [{ name: eventName, timeUs: 0, attributes: fields }] },
    ),
  );

function expectStorable(value) {
  const unsafe = [];
  JSON.stringify(value, (key, item) => {
    const badText = typeof item === "string" && (item.includes("\0") || !item.isWellFormed());
    if (badText || (typeof item === "number" && !Number.isFinite(item))) unsafe.push(key);
    return item;
  });
  expect(unsafe).toEqual([]);
}

test("no span throws, leaks text with capture off, or gives what Postgres would refuse", () => {
  const property = fc.property(anySpan, (span) => {
    const log = {
      spanId: "a",
      timeUs: 1,
      eventName: span.events[0].name,
      body: span.events[0].attributes,
      attributes: {},
    };
    const [derived] = derive([span], [log]);
    expect(JSON.stringify([derived, readLog(log, CAPTURE_OFF)])).not.toContain("secret");
    expectStorable([derived, readSpan(span, CAPTURE_ON), readLog(log, CAPTURE_ON)]);
    expect(
      Object.values(derived.usage).every((count) => Number.isInteger(count) && count >= 0 && count < 2 ** 31),
    ).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

const step = fc.record({
  attributes: fc.constantFrom(
    {},
    { "user.id": "u" },
    { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "x" },
    chat("stop", { "gen_ai.response.id": "r1", "lastword.request_hash": "h" }),
    chat("length", { "gen_ai.response.id": "r1", "lastword.tool_call.names": ["x"] }),
    chat("refusal", { "lastword.request_hash": "h" }),
    chat("pause_turn", { "lastword.finish_normalized": "other" }),
    chat(undefined, { "error.type": "RateLimitError" }),
  ),
  parent: fc.option(fc.nat(8), { freq: 4 }),
  start: fc.nat(4),
  scope,
});

test("the order of spans and logs never matters, whatever their parents", () => {
  const traces = fc.array(step, { minLength: 2, maxLength: 8 }).chain((steps) => {
    const spans = steps.map(({ attributes, parent, start, scope }, index) =>
      storedSpan(
        otlpSpan(`s${index}`, attributes, {
          parentSpanId: parent === null ? null : `s${parent}`,
          at: [start, start + 1],
          scope,
        }),
      ),
    );
    return fc.tuple(fc.constant(spans), fc.shuffledSubarray(spans, { minLength: spans.length }));
  });
  const logs = ["length", "max_tokens"].map((word) => ({ spanId: "s0", timeUs: 1, facts: { finish: [word] } }));
  const property = fc.property(traces, ([spans, shuffled]) => {
    const before = JSON.stringify(spans);
    expect(deriveTrace(shuffled, logs.toReversed())).toEqual(deriveTrace(spans, logs));
    expect(JSON.stringify(spans)).toBe(before);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});
