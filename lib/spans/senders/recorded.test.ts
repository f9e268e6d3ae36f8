import path from "node:path";
import { expect, test } from "vitest";
import { groupBy } from "@/lib/base/group-by";
import { summarizeTrace } from "@/lib/model/summarize";
import { readRecording } from "@/testing/frameworks/recordings";
import { derive } from "@/testing/read-spans";

function tracesOf(name) {
  const { spans } = readRecording(path.join(import.meta.dirname, `../../../testing/fixtures/senders/${name}.json`));
  return [...groupBy(spans, ({ traceId }) => traceId).values()].map((trace) => derive(trace));
}

const lastCallOf = (name) =>
  tracesOf(name)
    .flat()
    .findLast(({ role }) => role === "call");

// Each row has the ending, the calls with their tokens, and the outcomes.
test.each([
  ["ag2.tool_then_answer", "answered", "2 200/20", ""],
  ["autogen-openinference.cut_off", "truncated", "1 100/10", "truncated"],
  ["autogen-openinference.team_gets_past_cut_off", "answered", "2 200/20", "truncated"],
  ["autogen-openinference.message_limit", "unknown", "3 300/30", ""],
  ["autogen-openinference.hands_to_user", "waiting", "1 100/10", ""],
  ["langgraph-langfuse5.node_throws", "failed", "1 100/10", ""],
  ["langgraph-langfuse5.interrupt_in_tool", "waiting", "1 100/10", ""],
  ["langgraph-mlflow.cut_off", "truncated", "2 200/20", "truncated"],
  ["langgraph-mlflow.retry", "answered", "2 100/10", "failed"],
  ["langgraph-mlflow.middleware_throws", "failed", "1 100/10", ""],
  ["langgraph-openlit.async_cut_off", "truncated", "0 null/null", ""],
  ["langgraph-openlit.gets_past_cut_off", "answered", "2 200/20", "truncated"],
  ["langgraph-openlit.tool_throws", "failed", "1 100/10", "failed"],
  ["langgraph-otel.call_limit", "step_limit", "2 200/20", "step_limit"],
  ["langchain-langsmith.structured_cut_off", "truncated", "1 100/10", "truncated"],
  ["langchain-openinference.schema_fails_in_client", "invalid_output", "1 100/10", "invalid_output"],
  ["langchain-openinference.chain_throws", "failed", "1 100/10", ""],
  ["langchain-langfuse5.fallback_after_parser", "unknown", "2 200/20", "not_reported"],
  ["langchain-js.responses_cut_off", "truncated", "1 100/10", "truncated"],
  ["langchain-js.schema_fails_in_client", "invalid_output", "1 null/null", "failed invalid_output"],
  ["langchain-js.schema_fails_with_raw", "invalid_output", "1 100/10", "invalid_output"],
  ["langchain-js.structured_blocked", "blocked", "1 null/null", "blocked failed"],
  ["litellm.cache_hit", "answered", "2 100/10", ""],
  ["agents-otel.max_turns", "step_limit", "3 300/30", "step_limit"],
  ["agents-openllmetry.guardrail", "guardrail", "1 100/10", "guardrail"],
  ["agents-logfire.stream_cut_off", "truncated", "1 null/null", "truncated"],
  ["agents-js.run_again", "answered", "2 100/10", "failed"],
  ["agents-js.tool_guardrail", "guardrail", "1 100/10", "failed guardrail"],
  ["agents-js.stream_ends_early", "stream_cut", "1 null/null", "not_reported"],
  ["agents-js.unknown_tool", "failed", "1 100/10", "bad_tool_call"],
  ["strands-js.tool_then_answer", "answered", "2 200/20", ""],
  ["strands-js.turn_limit", "step_limit", "2 200/20", "step_limit"],
  ["adk-js.call_limit", "ended_on_tool", "2 200/20", ""],
  ["genkit.interrupt", "waiting", "1 100/10", ""],
  ["genkit.max_turns", "step_limit", "3 300/30", "step_limit"],
  ["genkit.schema_fails", "invalid_output", "1 100/10", "invalid_output"],
  ["genkit.refusal", "refusal", "1 100/10", "refusal"],
  ["genkit.abort", "cancelled", "1 null/null", "cancelled"],
  ["openai-openinference.stream_left", "cancelled", "1 null/null", "cancelled"],
  ["openai-openinference.stream_ends_early", "stream_cut", "1 null/null", "stream_cut"],
  ["gemini-openinference.stream_ends_early", "stream_cut", "1 100/null", "stream_cut"],
  ["openai-otel.stream_left", "cancelled", "1 null/null", "cancelled"],
  ["openai-openllmetry.responses_stream_left", "unknown", "1 null/null", "not_reported"],
  ["anthropic-openlit.rate_limit", "failed", "1 null/null", "failed"],
  ["openai-openlit.responses_stream_cut_off", "unknown", "1 null/null", "not_reported"],
  ["gemini-openlit.stream_prompt_blocked", "unknown", "1 100/0", "not_reported"],
  ["openai-mlflow.stream_refusal", "refusal", "1 100/30", "refusal"],
  ["openai-mlflow.stream_ends_early", "unknown", "1 null/null", "not_reported"],
  ["openai-mlflow.stream", "answered", "1 100/30", ""],
  ["gemini-langsmith.blocked", "blocked", "1 100/30", "blocked"],
  ["gemini-langsmith.tool", "ended_on_tool", "1 100/30", ""],
  ["gemini-langsmith.cached_and_reasoning", "answered", "1 100/30", ""],
  ["openai-logfire.stream", "answered", "1 100/30", ""],
  ["openai-java-agent.stream_left", "unknown", "1 null/null", "not_reported"],
  ["bedrock-otel.stream_left", "unknown", "1 null/null", "not_reported"],
  ["bedrock-openinference.empty", "empty_response", "1 100/2", "empty_response"],
  ["litellm.stream_ends_early", "stream_cut", "1 null/null", "stream_cut"],
  ["langchain-langfuse.at_limit", "unknown", "1 100/50", "likely_truncated"],
  ["spring-ai.unknown_tool", "failed", "1 100/30", "bad_tool_call"],
  ["spring-ai.stream_fails_at_start", "failed", "0 null/null", ""],
  ["langgraph-openllmetry.two_jobs_one_fails", "failed", "2 100/10", "failed"],
  ["langchain-openllmetry.chain_error_caught", "answered", "2 200/20", ""],
  ["langchain-openllmetry.unused_fallback_over_cut_off", "truncated", "2 200/20", "truncated"],
  ["langgraph-openinference.run_again", "answered", "2 100/30", "failed"],
  ["llamaindex-openinference.run_again", "answered", "2 100/30", "failed"],
  ["langgraph-openinference.fail_fast_on_busy_server", "failed", "2 null/null", "failed cancelled"],
  ["pydantic-ai.time_out_in_tool", "failed", "1 100/30", "failed cancelled"],
  ["pydantic-ai.run_again", "answered", "2 100/30", "failed"],
  ["pydantic-ai.two_jobs_one_fails", "failed", "2 100/30", "failed"],
  ["litellm-proxy.fallback", "answered", "2 100/30", "failed"],
  ["litellm-proxy.client_retries", "answered", "2 100/30", "failed"],
  ["litellm-proxy.stream_fallback_under_langchain", "answered", "2 100/30", "failed"],
  ["litellm-proxy.stream_fallback", "answered", "2 100/30", "failed"],
  ["litellm-proxy-v2.fallback", "answered", "2 100/30", "failed"],
  ["litellm-proxy.cache_hit", "answered", "1 0/0", ""],
  ["langgraph-openinference.beside_our_sdk", "answered", "1 100/30", ""],
  ["pydantic-ai.one_prompt_other_instructions", "failed", "3 200/60", "failed"],
  ["pydantic-ai.one_prompt_other_history", "failed", "3 200/60", "failed"],
  ["litellm.one_prompt_two_models", "failed", "2 100/30", "failed"],
  ["openai-langfuse-js.transcribe_answer_speak", "answered", "1 100/30", ""],
  ["openai-langfuse-js.background_polled", "answered", "2 100/30", "not_reported"],
  ["openai-langfuse-js.answer_has_a_status", "unknown", "1 100/20", "not_reported"],
  ["openai-openinference.transcribe_answer_speak", "answered", "1 100/30", ""],
  ["openai-openinference.background_polled", "answered", "1 100/30", ""],
  ["openai-openinference.background_queued", "unknown", "1 null/null", "not_reported"],
  ["openai-openinference.apply_patch", "ended_on_tool", "1 100/94", ""],
  ["anthropic.count_then_answer", "answered", "1 100/30", ""],
  ["ai-sdk6.provider_search", "answered", "1 100/30", ""],
  ["ai-sdk7.forced_tool", "ended_on_tool", "1 100/5", ""],
  ["litellm.provider_search", "answered", "1 100/30", ""],
  ["ai-sdk6.shell_until_limit", "ended_on_tool", "2 200/188", ""],
  ["litellm.interaction", "unknown", "1 null/null", "not_reported"],
])("%s is one run that ends as %s", (name, ...expected) => {
  const traces = tracesOf(name);
  const runs = traces.map((spans) => summarizeTrace("1", spans)).filter(({ ending }) => ending);
  expect(
    runs.map(({ ending, callCount, inputTokens, outputTokens, chips, marks }) => [
      ending,
      `${callCount} ${inputTokens}/${outputTokens}`,
      [...chips, ...marks].join(" "),
    ]),
  ).toEqual([expected]);
  expect(JSON.stringify(traces)).not.toContain("CANARY");
});

test.each(["litellm.moderation", "anthropic-openinference.count_tokens"])("%s is no call", (name) => {
  expect(tracesOf(name).flat().length).toBeGreaterThan(1);
  expect(lastCallOf(name)).toBeUndefined();
});

test("LangSmith's counts have their cached and reasoning tokens", () => {
  expect(lastCallOf("gemini-langsmith.cached_and_reasoning").usage).toMatchObject({ cacheRead: 60, reasoning: 20 });
});

test("a failure that OpenLIT gives no attributes has the model in its name", () => {
  expect(lastCallOf("anthropic-openlit.rate_limit")).toMatchObject({ model: "claude-sonnet-4-5", cause: "rate_limit" });
});

test("Logfire's template is no name, and the session that it scrubbed is none", () => {
  const { dimensions } = lastCallOf("openai-logfire.stream");
  expect([dimensions.operation, dimensions.user, dimensions.session]).toEqual(["chat gpt-4o", "u1", undefined]);
});

test.each(["litellm-proxy.fallback", "litellm-proxy-v2.fallback", "litellm-proxy.stream_fallback_under_langchain"])(
  "%s gives each try to the model that served it, and the first is repaired",
  (name) => {
    const calls = tracesOf(name)
      .flat()
      .filter(({ role }) => role === "call");
    expect(calls.map(({ model, impact }) => `${model} ${impact}`).sort()).toEqual([
      "claude-sonnet-4-5 undefined",
      "gpt-4o repaired",
    ]);
  },
);

test("our SDK's span beside a graph has the graph's name", () => {
  expect(lastCallOf("langgraph-openinference.beside_our_sdk")).toMatchObject({
    sender: "lastword-sdk",
    dimensions: { operation: "tutor" },
  });
});
