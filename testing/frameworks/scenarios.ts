import type { RunEnding } from "@/lib/outcome/endings";
import type { Mark } from "@/lib/outcome/names";
import type { ScriptedTurn } from "../provider/stand-in";

interface Scenario {
  /** The stand-in's answers. The last one repeats. */
  turns: ScriptedTurn[];
  /** What the caller was really left with. */
  ending: RunEnding;
  /** The marks that are true of it. */
  marks?: Mark[];
}

const SIX_TOOL_CALLS = Array<ScriptedTurn>(6).fill("tool_call");

/** What a framework is put through. Each driver in e2e/python/drivers/frameworks lists those that it can have. */
export const SCENARIOS: Record<string, Scenario> = {
  answered: { turns: ["stop"], ending: "answered" },
  used_tool: { turns: ["tool_call", "stop"], ending: "answered" },
  structured: { turns: ["tool_call"], ending: "answered" },
  streamed_answered: { turns: ["stop"], ending: "answered" },
  streamed_cut_off: { turns: ["cut_off"], ending: "truncated" },
  cut_off: { turns: ["cut_off"], ending: "truncated" },
  cut_off_in_tool_call: { turns: ["cut_off_in_tool_call"], ending: "truncated" },
  refusal: { turns: ["refusal"], ending: "refusal" },
  blocked: { turns: ["output_block"], ending: "blocked" },
  prompt_blocked: { turns: ["prompt_block"], ending: "blocked" },
  empty: { turns: ["empty"], ending: "empty_response" },
  failed: { turns: ["overload"], ending: "failed" },
  retry_repairs: { turns: ["rate_limit", "stop"], ending: "answered" },
  cancelled: { turns: ["silence"], ending: "cancelled", marks: ["cancelled"] },
  asked_for_tool: { turns: ["tool_call"], ending: "ended_on_tool" },
  step_limit: { turns: ["tool_call"], ending: "step_limit", marks: ["step_limit"] },
  quiet_step_limit: { turns: ["tool_call"], ending: "step_limit", marks: ["step_limit"] },
  graph_of_agents: { turns: ["stop"], ending: "answered" },
  graph_limit: { turns: ["stop"], ending: "step_limit", marks: ["step_limit"] },
  loop_to_limit: { turns: ["tool_call"], ending: "step_limit", marks: ["step_limit", "tool_loop"] },
  tool_loop: { turns: [...SIX_TOOL_CALLS, "stop"], ending: "answered", marks: ["tool_loop"] },
  polling: { turns: [...SIX_TOOL_CALLS, "stop"], ending: "answered" },
  unknown_tool: { turns: ["tool_call", "stop"], ending: "answered", marks: ["bad_tool_call"] },
  fatal_unknown_tool: { turns: ["tool_call"], ending: "failed", marks: ["bad_tool_call"] },
  bad_arguments: { turns: ["tool_call", "stop"], ending: "answered", marks: ["bad_tool_call"] },
  invalid_output: { turns: ["stop"], ending: "invalid_output", marks: ["invalid_output"] },
  output_repaired: { turns: ["stop", "tool_call"], ending: "answered", marks: ["invalid_output"] },
  guardrail: { turns: ["stop"], ending: "guardrail", marks: ["guardrail"] },
  waiting: { turns: ["tool_call"], ending: "waiting" },
  waiting_in_tool: { turns: ["tool_call"], ending: "waiting" },
};

export function scenarioNamed(name: string): Scenario {
  const scenario = SCENARIOS[name];
  if (!scenario) throw new Error(`No scenario is named ${name}`);
  return scenario;
}
