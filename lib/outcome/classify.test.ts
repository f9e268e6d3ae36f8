import { describe, expect, test } from "vitest";
import { classifyCall, classifyStep } from "./classify";
import { readStatedFields } from "./fields";

function summary(ending) {
  const { outcome, chips, marks, cause } = classifyCall(ending);
  return `${outcome.finish_normalized} [${[...chips, ...marks]}] ${cause}`;
}

const tokens = (output, reasoning) => ({ input: 20, output, reasoning });
const clue = { attribute: "a", rule: "r" };

test.each([
  ["nothing known", {}, "unknown [not_reported] null"],
  ["a tool call under a normal stop", { finish: ["STOP"], output: { toolCall: true } }, "tool_calls [] null"],
  ["a tool call cut off", { finish: ["length"], output: { toolCall: true } }, "length [truncated] output_truncated"],
  [
    "a refusal under a normal stop",
    { finish: ["stop"], output: { refusal: true } },
    "refusal [refusal] provider_refusal",
  ],
  ["a word that is not listed", { finish: ["halted_by_gateway"] }, "other [not_reported] null"],
  ["a word that says nothing", { finish: ["OTHER"] }, "other [not_reported] null"],
  ["a stated finish that says nothing", { stated: { finish_normalized: "other" } }, "other [not_reported] null"],
  ["an unlisted word given a meaning", { finish: ["halted"], stated: { finish_normalized: "stop" } }, "stop [] null"],
  ["a stop to compact", { finish: ["compaction"] }, "other [] null"],
  ["a model that was only loaded", { finish: ["load"] }, "other [] null"],
  ["a paused turn", { finish: ["pause_turn"] }, "other [incomplete] turn_incomplete"],
  ["an errored finish", { finish: ["error"], output: {} }, "error [finish_error] finish_error"],
  ["output far past the limit", { finish: ["stop"], usage: tokens(193), maxTokens: 8 }, "stop [] null"],
  ["a resumed turn", { finish: ["end_turn"], usage: tokens(4596), maxTokens: 4096 }, "stop [] null"],
  ["output at the limit", { finish: ["stop"], usage: tokens(16), maxTokens: 16 }, "stop [likely_truncated] null"],
  [
    "incomplete at the limit",
    { finish: ["incomplete"], usage: tokens(16), maxTokens: 16 },
    "length [truncated] output_truncated",
  ],
  ["a blank answer", { finish: ["stop"], output: {}, usage: tokens(5) }, "stop [empty_response] empty_response"],
  ["a blank answer that cost tokens", { finish: ["stop"], output: {}, usage: tokens(6) }, "stop [] null"],
  ["no output tokens", { finish: ["stop"], usage: tokens(0) }, "stop [empty_response] empty_response"],
  ["no tokens at all", { finish: ["stop"], usage: { input: 0, output: 0 } }, "stop [] null"],
  [
    "reasoning that used the budget",
    { finish: ["length"], output: {}, usage: tokens(99, 99) },
    "length [truncated,empty_response] output_truncated",
  ],
  [
    "a blank from a sender that drops tool calls",
    { finish: ["length"], output: {}, usage: tokens(99), dropsToolCalls: true },
    "length [truncated] output_truncated",
  ],
  ["a blocked blank", { finish: ["SAFETY"], output: {} }, "content_filter [blocked] provider_refusal"],
  ["a model being loaded", { finish: ["load"], output: {} }, "other [] null"],
  ["a cut stream", { cut: clue, output: {} }, "unknown [stream_cut] stream_incomplete"],
  ["an aborted stream", { cut: clue, aborted: clue }, "error [cancelled] cancelled"],
  [
    "a reset after the first chunk",
    { streamBegan: true, error: { codes: ["ECONNRESET"] } },
    "error [stream_cut,failed] network",
  ],
  ["a reset before it", { error: { codes: ["ECONNRESET"] } }, "error [failed] network"],
  ["a refused prompt", { error: { status: 400, codes: ["content_filter"] } }, "error [blocked,failed] content_filter"],
  ["a thrown cut-off", { error: { class: "LengthFinishReasonError" } }, "length [truncated] output_truncated"],
  ["an error with nothing to it", { error: {} }, "error [failed] unknown"],
])("%s", (_, ending, expected) => {
  expect(summary(ending)).toBe(expected);
});

test("a reason names the attribute, the raw value and the rule", () => {
  expect(classifyCall({ finish: ["MAX_TOKENS"], finishFrom: "llm.finish_reason" }).reasons).toEqual([
    {
      subject: "truncated",
      attribute: "llm.finish_reason",
      value: "MAX_TOKENS",
      rule: expect.stringContaining("limit"),
    },
  ]);
});

test("a word that is not in the vocabulary is reported", () => {
  expect(classifyCall({ finish: ["novel"] }).unknownFinishWord).toBe("novel");
  expect(classifyCall({ finish: ["other"] }).unknownFinishWord).toBeUndefined();
});

test("a failed tool or embedding has a kind and no finish", () => {
  const error = { status: 429 };
  expect(classifyStep({ error }, "tool")).toMatchObject({ cause: "tool_error", marks: ["failed"] });
  expect(classifyStep({ error }, "embedding").outcome).toEqual({
    error_kind: "rate_limit",
    http_status: 429,
    retryable: true,
  });
});

describe("stated fields", () => {
  test("a value that breaks its rule is dropped, and the rest are kept", () => {
    const stated = readStatedFields({
      "lastword.finish_raw": "two words",
      "lastword.truncated": "true",
      "lastword.refusal": false,
      "lastword.block_source": "guardrail",
      "lastword.http_status": 600,
      "lastword.retry_after_ms": 1.5,
      "lastword.attempt": 0,
    });
    expect(stated.fields).toEqual({ block_source: "zespan_guardrail", attempt: 0 });
    expect(stated.dropped).toEqual(["finish_raw", "truncated", "http_status", "retry_after_ms"]);
  });

  test.each([
    [{ finish_normalized: "stop" }, "stop [] null"],
    [{ finish_normalized: "refusal" }, "refusal [refusal] provider_refusal"],
    [{ finish_normalized: "error" }, "error [finish_error] finish_error"],
    [{ finish_normalized: "error", error_kind: "quota" }, "error [failed] quota"],
    [
      { finish_normalized: "content_filter", block_source: "zespan_guardrail" },
      "content_filter [guardrail] guardrail_blocked",
    ],
  ])("a stated finish sets only what it implies: %j", (stated, expected) => {
    expect(summary({ stated, finish: ["length"], output: {} })).toBe(expected);
  });

  test("without a stated finish, the rest is derived", () => {
    expect(summary({ stated: { refusal: true }, finish: ["length"] })).toBe(
      "length [truncated,refusal] provider_refusal",
    );
    expect(classifyCall({ stated: { error_kind: "quota" }, error: { status: 429 } }).outcome).toEqual({
      finish_normalized: "error",
      error_kind: "quota",
      http_status: 429,
    });
  });
});
