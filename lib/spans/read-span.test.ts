import { describe, expect, test } from "vitest";
import { cleanText } from "@/lib/base/text";
import { normalizeUsage } from "@/lib/outcome/usage";
import { CAPTURE_OFF, CAPTURE_ON, chat, derive, otlpSpan } from "@/testing/read-spans";
import { CONTENT_CAPS } from "./content";
import { readPythonLiteral } from "./messages/python-literal";
import { normalizeProvider } from "./providers";
import { readLog } from "./read-log";
import { readSpan } from "./read-span";
import { keptResourceAttributes } from "./resource";

const read = (attributes, policy = CAPTURE_OFF, sketch = {}) => readSpan(otlpSpan("a", attributes, sketch), policy);
const messages = (...contents) =>
  JSON.stringify(contents.map((content) => ({ role: "user", parts: [{ type: "text", content }] })));

describe("with capture off", () => {
  test("numbers, booleans, names, codes and the project's keys are kept, and nothing else", () => {
    const kept = { "app.count": 3, "app.ok": true, "http.route": "/ask", "gen_ai.system": "openai", "app.plan": "pro" };
    const lost = {
      "app.note": "text",
      "error.type": "not a code",
      "gen_ai.tool.call.result": 42,
      "app.nan": Number.NaN,
    };
    const reading = read({ ...kept, ...lost }, { ...CAPTURE_OFF, keptAttributes: ["app.plan"] });
    expect(reading.attributes).toEqual(kept);
    expect(reading.facts.own).toEqual({ kept: { "app.plan": "pro" } });
  });

  test("an event named with a sentence loses its name", () => {
    const events = ["exception", "user asked a thing"].map((name) => ({ name, timeUs: 1_500_000, attributes: {} }));
    expect(read({}, CAPTURE_OFF, { events }).events).toEqual([
      { name: "exception", offsetMs: 500 },
      { name: "event", offsetMs: 500 },
    ]);
  });

  test("a prompt's hash depends on the key, and a hidden prompt has none", () => {
    const hash = (content, hashKey = "one") =>
      read(chat("stop", { "gen_ai.input.messages": messages(content) }), { ...CAPTURE_OFF, hashKey }).facts.promptHash;
    expect(hash("hi")).toBe(hash("hi"));
    expect(new Set([hash("hi"), hash("ho"), hash("hi", "two")]).size).toBe(3);
    expect([hash(undefined), hash("redacted-by-litellm"), hash("[masked]")]).toEqual([undefined, undefined, undefined]);
  });
});

describe("with capture on", () => {
  test("the cap keeps the latest messages, and both ends of a long one", () => {
    const long = `start${"x".repeat(CONTENT_CAPS.input)}end`;
    const { content } = read(chat("stop", { "gen_ai.input.messages": messages("oldest", long, "latest") }), CAPTURE_ON);
    const texts = content.input.map(({ parts }) => parts[0].text);
    expect(texts).toEqual([expect.stringMatching(/^startx+\n\[…\]\nx+end$/), "latest"]);
    expect(texts.join("").length).toBeLessThanOrEqual(CONTENT_CAPS.input);
    expect(content.capped).toBe(true);
  });

  test("an error's message is kept, and a resource's command line still is not", () => {
    expect(read({}, CAPTURE_ON, { statusCode: 2, statusMessage: "it broke" }).content.errorMessage).toBe("it broke");
    expect(keptResourceAttributes({ "service.name": "a", "process.command_line": "b" }, CAPTURE_ON)).toEqual({
      "service.name": "a",
    });
  });
});

const event = (name, attributes) => ({ name, timeUs: 1e6, attributes });
const parts = (...list) => ({ "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts: list }]) });
const openInference = { "openinference.span.kind": "LLM", "llm.invocation_parameters": '{"stream":true}' };
const nodeOpenAi = (version) => ({ scope: { name: "@arizeai/openinference-instrumentation-openai", version } });

test.each([
  [
    "the first generation's completion event",
    { "gen_ai.system": "openai", "gen_ai.request.model": "m" },
    { events: [event("gen_ai.content.completion", { "gen_ai.completion": '[{"role":"assistant","content":""}]' })] },
    "empty_response",
  ],
  [
    "the details event",
    chat(undefined),
    {
      events: [
        event("gen_ai.client.inference.operation.details", {
          "gen_ai.output.messages": '[{"parts":[{"type":"text","content":"a"}],"finish_reason":"max_tokens"}]',
        }),
      ],
    },
    "truncated",
  ],
  [
    "Semantic Kernel's joined enums",
    {
      "gen_ai.operation.name": "chat.completions",
      "gen_ai.response.finish_reason": "FinishReason.STOP,FinishReason.LENGTH",
    },
    {},
    "truncated",
  ],
  [
    "Microsoft's error part",
    chat("stop", parts({ type: "error", content: "no" })),
    { scope: { name: "Experimental.Microsoft.Extensions.AI", version: "" } },
    "refusal",
  ],
  ["an image, which is an answer", chat("stop", parts({ type: "blob" })), {}, ""],
  ["reasoning, which is not", chat("stop", parts({ type: "thinking", content: "hm" })), {}, "empty_response"],
  ["output that does not parse", chat("stop", { "gen_ai.output.messages": '[{"parts":[' }), {}, ""],
  [
    "a stream from a release that records the finish",
    openInference,
    { statusCode: 1, ...nodeOpenAi("4.10.0") },
    "stream_cut",
  ],
  ["a stream from one that does not", openInference, { statusCode: 1, ...nodeOpenAi("3.2.0") }, "not_reported"],
  [
    "an exception that was handled",
    chat("stop"),
    { events: [event("exception", { "exception.type": "RateLimitError" })] },
    "",
  ],
  ["a span that only states its ending", { "lastword.finish_normalized": "length" }, {}, "truncated"],
  ["the application's guardrail", { "lastword.guardrail": "pii", "lastword.blocked": true }, {}, "guardrail"],
  ["a guardrail that passed", { "gen_ai.guardrail.status": "PASSED" }, {}, ""],
  ["a guardrail that did not", { "gen_ai.guardrail.status": "FAILED" }, {}, "guardrail"],
])("reads %s", (_, attributes, overrides, expected) => {
  const [{ chips, marks }] = derive([{ ...otlpSpan("a", attributes), ...overrides }]);
  expect([...chips, ...marks].join()).toBe(expected);
});

test("log records that say nothing of a call are ignored", () => {
  expect(readLog({ eventName: "", body: "started", attributes: {} }, CAPTURE_ON)).toBeNull();
  expect(readLog({ eventName: "gen_ai.user.message", body: null, attributes: {} }, CAPTURE_ON)).toBeNull();
});

test.each([
  [
    { input: 100, cacheRead: 80, output: 10, total: 110 },
    { input: 100, cacheRead: 80, output: 10 },
  ],
  [
    { input: 20, cacheRead: 80 },
    { input: 100, cacheRead: 80 },
  ],
  [
    { input: 80, cacheRead: 20, cacheExcluded: true },
    { input: 100, cacheRead: 20 },
  ],
  [
    { input: 5, output: 30, reasoning: 10, total: 45 },
    { input: 5, output: 40, reasoning: 10 },
  ],
  [
    { input: 5, output: 30, reasoning: 10, total: 35 },
    { input: 5, output: 30, reasoning: 10 },
  ],
])("counts each token of %j once", (sent, usage) => {
  expect(normalizeUsage(sent)).toEqual(usage);
});

test.each([
  ["openai.responses", "openai"],
  ["az.ai.openai", "azure-openai"],
  ["google.generative-ai", "gemini"],
  ["gcp.vertex_ai", "vertex"],
  ["aws.bedrock", "bedrock"],
  ["x_ai", "xai"],
  ["strands-agents", undefined],
])("the provider %s is %s", (sent, name) => {
  expect(normalizeProvider(sent)).toBe(name);
});

test("a Python literal is read without mistaking its strings for its structure", () => {
  expect(readPythonLiteral(`[{'a': "it's None", 'b': None, 'c': '\\'x\\': True\\n'}]`)).toEqual([
    { a: "it's None", b: null, c: "'x': True\n" },
  ]);
});

test("text is made safe without splitting a character", () => {
  expect(cleanText("a\0b\ud83c", 10)).toBe("a\uFFFDb\uFFFD");
  expect(cleanText("ab🌱", 3)).toBe("ab");
});
