import path from "node:path";
import { expect, test } from "vitest";
import { summarizeTrace } from "@/lib/model/summarize";
import { readRecording } from "@/testing/frameworks/recordings";
import { derive } from "@/testing/read-spans";

const spansOf = (name) =>
  derive(readRecording(path.join(import.meta.dirname, `../../../testing/fixtures/runs/${name}.json`)).spans);

test.each([
  ["langgraph-openinference.interrupt", "waiting", "HumanInTheLoopMiddleware.after_model", []],
  ["langgraph-openinference.guardrail", "guardrail", "PIIMiddleware[gate_code].before_model", ["guardrail"]],
  ["langgraph-langfuse.schema_invalid", "invalid_output", "model_request", ["not_reported", "invalid_output"]],
  ["langgraph-langfuse.ok_structured", "answered", "ChatOpenAI", ["not_reported"]],
  ["langgraph-langfuse.step_limit_soft", "step_limit", "harbour_agent", ["step_limit"]],
  ["langgraph-traceloop.subagent_cut", "answered", "chat gpt-4o-mini", []],
  ["langgraph-traceloop.abort", "cancelled", "chat gpt-4o-mini", ["cancelled"]],
  ["agents-chat.step_limit", "step_limit", "harbour_agent", ["step_limit"]],
  ["agents-chat.early_cut_tool", "answered", "generation", ["failed"]],
  ["agents-responses.handoff", "answered", "response", []],
  ["ai-sdk.schema_invalid", "invalid_output", "ai.generateObject", ["invalid_output"]],
  ["ai-sdk.step_limit", "ended_on_tool", "ai.generateText.doGenerate", []],
  ["mastra.interrupt", "waiting", "invoke_agent harbour_agent", []],
  ["mastra.guardrail", "guardrail", "processor_run no-gate-codes", ["guardrail"]],
  ["mastra.abort", "cancelled", "invoke_agent harbour_agent", ["not_reported"]],
])("%s ends as %s, on the span %s", (name, ending, deciding, marks) => {
  const spans = spansOf(name);
  expect(summarizeTrace("1", spans)).toMatchObject({ ending, marks });
  expect(spans.filter(({ decides }) => decides).map(({ span }) => span.name)).toEqual([deciding]);
  expect(JSON.stringify(spans)).not.toContain("CANARY");
});

test("calls under a lost span keep the request's user, and take their agent's name", () => {
  const spans = spansOf("agents-chat.step_limit");
  const { user } = spans[0].dimensions;
  expect(user).toMatch(/^user-/);
  for (const call of spans.filter(({ role }) => role === "call")) {
    expect(call).toMatchObject({ framework: "openai_agents", dimensions: { user, operation: "harbour_agent" } });
  }
  expect(summarizeTrace("1", spans)).toMatchObject({ name: "POST /chat", betterName: "harbour_agent" });
});
