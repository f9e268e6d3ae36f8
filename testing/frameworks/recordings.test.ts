import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { readRun } from "./reading";
import { KEPT_RECORDINGS, readRecording } from "./recordings";

/** The driver's agent is named `support`, and a served run is `user-7`'s. LiteLLM has no agent. */
const RUNS: [file: string, calls: number, ending: string, marks: string[], operation?: string][] = [
  ["langgraph/step_limit.served", 3, "step_limit", ["step_limit"]],
  ["langgraph/waiting.served", 1, "waiting", []],
  ["langgraph/waiting_in_tool.bare", 1, "waiting", []],
  ["langgraph/guardrail.bare", 0, "guardrail", ["guardrail"]],
  ["langgraph/invalid_output.bare", 1, "invalid_output", ["invalid_output"]],
  ["langgraph/refusal.served", 1, "refusal", []],
  ["langgraph/cancelled.served", 1, "cancelled", ["cancelled"]],
  ["langgraph-langsmith/cut_off.served", 1, "truncated", []],
  ["langgraph-langsmith/waiting.bare", 1, "waiting", []],
  ["langgraph-langsmith/retry_repairs.served", 2, "answered", ["failed"]],
  ["openai-agents/cut_off.served", 1, "truncated", []],
  ["openai-agents/step_limit.bare", 3, "step_limit", ["step_limit"]],
  ["openai-agents/invalid_output.bare", 1, "invalid_output", ["invalid_output"]],
  ["openai-agents/guardrail.bare", 0, "guardrail", ["guardrail"]],
  ["openai-agents/fatal_unknown_tool.bare", 1, "failed", ["bad_tool_call"]],
  ["openai-agents/waiting.served", 1, "waiting", []],
  // Nothing on its spans says that it was cancelled.
  ["openai-agents/cancelled.served", 1, "unknown", ["not_reported"]],
  ["pydantic-ai/step_limit.served", 3, "step_limit", ["step_limit"]],
  ["pydantic-ai/invalid_output.bare", 2, "invalid_output", ["invalid_output"]],
  ["pydantic-ai/waiting.served", 1, "waiting", []],
  ["pydantic-ai/structured.bare", 1, "answered", []],
  ["pydantic-ai/refusal.bare", 1, "refusal", []],
  ["pydantic-ai/cut_off_in_tool_call.served", 1, "truncated", ["failed"]],
  ["pydantic-ai/bad_arguments.bare", 2, "answered", ["bad_tool_call", "failed"]],
  ["google-adk/loop_to_limit.served", 6, "step_limit", ["step_limit", "tool_loop"]],
  ["google-adk/waiting.served", 1, "waiting", []],
  ["google-adk/invalid_output.bare", 1, "invalid_output", ["invalid_output"]],
  // Without its result, a tool that waits looks like one that ran.
  ["google-adk-default/waiting.bare", 1, "ended_on_tool", []],
  ["google-adk-default/empty.served", 1, "empty_response", []],
  ["google-adk-default/unknown_tool.bare", 2, "answered", ["bad_tool_call", "failed"]],
  ["google-adk-legacy/step_limit.bare", 3, "step_limit", ["step_limit"]],
  ["litellm/streamed_cut_off.served", 1, "truncated", [], "POST /chat"],
  ["litellm/failed.served", 1, "failed", ["failed"], "POST /chat"],
  ["litellm-default/cut_off.served", 1, "truncated", [], "POST /chat"],
  ["litellm-default/failed.served", 1, "failed", ["failed"], "POST /chat"],
  ["litellm-default/refusal.served", 1, "refusal", [], "POST /chat"],
  ["strands/step_limit.served", 3, "step_limit", ["step_limit"]],
  // The call's own span is never ended.
  ["strands/cancelled.served", 0, "cancelled", []],
  ["strands/structured.bare", 1, "answered", []],
  ["strands/waiting.bare", 1, "waiting", []],
  ["strands/cut_off.served", 1, "truncated", []],
];

const pathOf = (file) => path.join(KEPT_RECORDINGS, `${file}.json`);

test.each(
  RUNS.map(([file, calls, ending, marks, operation = "support"]) => ({ file, calls, ending, marks, operation })),
)("$file is read as $ending", ({ file, ...expected }) => {
  const user = file.endsWith(".served") ? "user-7" : undefined;
  expect(readRun(readRecording(pathOf(file)))).toEqual({ ...expected, user });
});

test("every kept recording has a row, and names no folder or host", () => {
  const kept = readdirSync(KEPT_RECORDINGS, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".json"),
  );
  expect(kept.map((name) => path.join(KEPT_RECORDINGS, name)).sort()).toEqual(
    RUNS.map(([file]) => pathOf(file)).sort(),
  );
  for (const [file] of RUNS)
    expect(readFileSync(pathOf(file), "utf8"), file).not.toMatch(/site-packages|\.py\\"|host\.name/);
});
