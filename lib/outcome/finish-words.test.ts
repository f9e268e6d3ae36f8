import { expect, test } from "vitest";
import { meaningOf, worstFinish } from "./finish-words";

test.each([
  ["end_turn", "stop", {}],
  ["COMPLETE", "stop", {}],
  ["tool-calls", "tool_calls", {}],
  ["maxTokens", "length", { truncated: true }],
  ["FinishReason.MAX_TOKENS", "length", { truncated: true }],
  ["lengthlength", "length", { truncated: true }],
  ["model_context_window_exceeded", "length", { truncated: true }],
  ["max_output_tokens", "length", { truncated: true, incomplete: true }],
  ["RECITATION", "content_filter", { blocked: true, block_source: "provider_output" }],
  ["guardrail_intervened", "content_filter", { blocked: true, block_source: "provider_output" }],
  ["refusal", "refusal", { refusal: true }],
  ["pause_turn", "other", { incomplete: true }],
  ["MALFORMED_FUNCTION_CALL", "error", { finish_error: true }],
  ["interrupted", "unknown", { finish_missing: true }],
  ["in_progress", "unknown", {}],
  ["brand_new_word", "other", {}],
  ["constructor", "other", {}],
])("%s is %s", (word, finish, flags) => {
  expect(meaningOf(word).finish).toBe(finish);
  expect(meaningOf(word).flags).toEqual(flags);
});

test.each([
  ["gemini", "2", "length"],
  ["gemini", "9", "content_filter"],
  ["vertex", "9", "error"],
  ["gemini", "10", "error"],
  ["vertex", "10", "content_filter"],
  ["xai", "1", "unknown"],
])("%s's number %s is %s", (provider, word, finish) => {
  expect(meaningOf(word, provider).finish).toBe(finish);
});

test("the worst of several choices wins", () => {
  expect(worstFinish(["stop", "length", "tool_calls"]).word).toBe("length");
});
