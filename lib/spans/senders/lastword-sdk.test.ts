import { expect, test } from "vitest";
import { chat, derive, otlpSpan, storedSpan } from "@/testing/read-spans";

const ours = (finish, evidence, attributes = {}, sketch = {}) =>
  otlpSpan("ours", chat(finish, { "lastword.evidence": evidence, ...attributes }), {
    scope: "lastword-sdk",
    ...sketch,
  });

const ID = { "gen_ai.response.id": "chatcmpl-1" };
const FAILED = { ...ID, "error.type": "ValueError" };

test.each([
  ["inside", { parentSpanId: "theirs" }, {}],
  ["around", {}, { parentSpanId: "ours" }],
  ["beside", {}, {}],
])("evidence from the wire decides, %s another library's span of the call", (_, own, other) => {
  const spans = [
    otlpSpan("root", {}, { at: [0, 3] }),
    ours("stop", ["refusal", "finished"], ID, own),
    otlpSpan("theirs", chat("length", { ...FAILED, "gen_ai.usage.output_tokens": 7 }), { statusCode: 2, ...other }),
  ];
  expect(derive(spans).filter(({ role }) => role === "call")).toMatchObject([
    { span: { spanId: "ours" }, chips: ["refusal"], marks: [], usage: { output: 7 } },
  ]);
});

test("a reason names the evidence", () => {
  expect(derive([ours(undefined, ["answer", "stream_opened"])])[0].reasons).toMatchObject([
    { subject: "stream_cut", attribute: "lastword.evidence", value: "stream_opened" },
  ]);
});

test("words, names and phrases that we don't know are passed over, and text is not stored", () => {
  const span = ours(undefined, ["error", "from_a_later_sdk"], {
    "lastword.error.names": ["the secret order", "RateLimitError"],
    "lastword.error.phrases": ["constructor", "the secret order", "long_period"],
    "lastword.error.status": 429,
  });
  expect(storedSpan(span).facts.error).toEqual({ class: "RateLimitError", status: 429, phrases: ["long_period"] });
  expect(JSON.stringify(storedSpan(span))).not.toContain("secret");
  expect(derive([span])[0].cause).toBe("quota");
});

test("a call that was turned away takes no tokens from the span around it", () => {
  const refused = { "error.type": "429", "lastword.error.status": 429 };
  const spans = [
    otlpSpan("theirs", chat("stop", { "gen_ai.usage.output_tokens": 7 })),
    ours(undefined, [], refused, { parentSpanId: "theirs", statusCode: 2 }),
  ];
  expect(
    derive(spans)
      .filter(({ role }) => role === "call")
      .map(({ cause, usage }) => [cause, usage]),
  ).toEqual([["rate_limit", {}]]);
});

test("a fallback's model and a compaction's tokens are the call's, and part it from no twin", () => {
  const both = { "gen_ai.usage.input_tokens": 20, "gen_ai.usage.output_tokens": 10, "gen_ai.request.max_tokens": 30 };
  const own = {
    "gen_ai.response.model": "second",
    "lastword.model_switched": true,
    "lastword.compaction.input_tokens": 100,
    "lastword.compaction.output_tokens": 25,
  };
  const spans = [
    otlpSpan("root", {}, { at: [0, 3] }),
    ours("stop", ["answer", "finished"], { ...both, ...own }),
    otlpSpan("theirs", chat("stop", both)),
  ];
  expect(derive(spans).filter(({ role }) => role === "call")).toMatchObject([
    { model: "second", usage: { input: 20, output: 10 }, compaction: { input: 100, output: 25 }, marks: [] },
  ]);
});
