import { asCount, asLabel, asList, asObject, asStructure, asText, firstOf, isObject } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { snakeCase } from "@/lib/outcome/finish-words";
import type { Signal } from "@/lib/outcome/signals";
import { agentsSdkError } from "../agents-sdk-error";
import type { SpanKind } from "../facts";
import type { Framework } from "./frameworks";

/** What a framework's own convention says of a span. */
export interface AgentReading {
  /** Overrules the sender on whether the span is an agent, a graph or a workflow. */
  isAgent?: boolean;
  name?: string;
  /** A stop that is not thrown. */
  signal?: Signal;
  stepLimit?: number;
  isGraphNode?: boolean;
  tookNoAnswer?: boolean;
}

type Reader = (span: OtlpSpan, kind: SpanKind | undefined, failed: boolean) => AgentReading;

const STATUS_UNSET = 0;

const MASTRA_STATUSES = new Map<unknown, Signal>([
  ["aborted", "cancelled"],
  ["canceled", "cancelled"],
  ["suspended", "suspended"],
  ["tripwire", "tripwire"],
]);

const ADK_TOOL_RESULT = ["gen_ai.tool.call.result", "gcp.vertex.agent.tool_response", "output.value"];

/** ADK's own tools for a structured answer, and for ending a loop whose work is done. */
const ADK_LAST_TOOLS = /^execute_tool (?:set_model_response|exit_loop)$/;

const STRANDS_STOPS = new Map<unknown, Signal>([
  // An agent stops on a tool when that tool carries its structured result.
  ["tool_use", "result"],
  ["interrupt", "suspended"],
  ["cancelled", "cancelled"],
  ["limit_turns", "limit"],
  ["limit_output_tokens", "limit"],
  ["limit_total_tokens", "limit"],
  ["limit_structured_output_attempts", "output_retries"],
]);

const readOpenAiAgents: Reader = (span, kind, failed) => {
  const { attributes, name, scope, statusMessage } = span;
  const label = agentsSdkError(span)?.label ?? statusMessage;
  if (kind === "tool" && label.startsWith("Error running tool (non-fatal)")) return { signal: "handled" };
  if (kind === "tool" && !failed && scope.name.startsWith("openinference.")) {
    const gaveNothing = attributes["input.value"] !== undefined && attributes["output.value"] === undefined;
    return { signal: gaveNothing ? "no_result" : undefined };
  }
  if (attributes["guardrail.triggered"] === true || attributes.triggered === true) return { signal: "tripwire" };
  if (name.startsWith("Agent run: ")) return { isAgent: true, name: asLabel(attributes.name) };
  if (name.startsWith("OpenAI Agents trace: ")) return { isAgent: true };
  return { name: kind === "agent" ? asLabel(attributes["graph.node.id"]) : undefined };
};

/** With content off there is no result to go by. A structured one ends the history with its tool's receipt. */
function awaitsAnswer(history: unknown): boolean {
  if (!Array.isArray(history)) return false;
  const { role, parts } = asObject(history.at(-1));
  return role !== "assistant" && !asList(parts).some((part) => asText(asObject(part).name)?.startsWith("final_result"));
}

const readPydanticAi: Reader = ({ attributes, name }, kind) => {
  if (attributes["pydantic_ai.tool.deferral.name"] !== undefined) return { signal: "approval" };
  if (kind !== "agent" && name !== "agent run") return {};
  if (attributes.final_result === undefined)
    return { isAgent: true, tookNoAnswer: awaitsAnswer(asStructure(attributes["pydantic_ai.all_messages"])) };
  const { calls, approvals } = asObject(attributes.final_result);
  const deferred = Array.isArray(calls) && Array.isArray(approvals) ? [...calls, ...approvals] : [];
  return {
    isAgent: true,
    signal: deferred.some((call) => isObject(call) && call.tool_call_id) ? "approval" : "result",
  };
};

const readMastra: Reader = ({ attributes }, _, failed) => {
  const type = attributes["mastra.span.type"];
  if (type === "processor_run") return { signal: failed ? "processor" : undefined };
  if (type !== "agent_run" && type !== "workflow_run") return {};
  const { status, tripwire } = asObject(attributes[`mastra.${type}.output`]);
  // A workflow's output is the application's own value, so its status is read from the span.
  const said =
    type === "agent_run" ? status : (attributes["mastra.workflow_run.status"] ?? attributes["workflow.status"]);
  return { isAgent: true, signal: tripwire && type === "agent_run" ? "tripwire" : MASTRA_STATUSES.get(said) };
};

const readCrewAi: Reader = ({ attributes, name }, kind) => {
  if (!/\.a?kickoff(?:_async)?$/.test(name)) {
    return { name: kind === "agent" ? asLabel(attributes["graph.node.id"]) : undefined };
  }
  const limits = new Set(asList(asStructure(attributes.crew_agents)).map((agent) => asCount(asObject(agent).max_iter)));
  return { isAgent: true, stepLimit: limits.size === 1 ? [...limits][0] : undefined };
};

const readGoogleAdk: Reader = ({ attributes, name }, kind, failed) => {
  const tool = kind === "tool" ? firstOf(attributes, ADK_TOOL_RESULT, asText) : "";
  if (tool?.includes("This tool call requires confirmation")) return { signal: "approval" };
  if (kind === "tool" && !failed && ADK_LAST_TOOLS.test(name)) return { signal: "result" };
  if (/^invocation(?:$| \[)/.test(name)) return { isAgent: true };
  return { name: /^agent_run \[(.{1,200})\]$/.exec(name)?.[1] };
};

const readStrands: Reader = ({ attributes, events, name, statusCode }, kind) => {
  if (kind !== "agent") return {};
  if (attributes["strands.cancellation.type"] !== undefined) return { signal: "cancelled" };
  const stops = [attributes, ...events.map((event) => event.attributes)].map(
    (said) => said.finish_reason ?? asObject(asList(asStructure(said["gen_ai.output.messages"])).at(-1)).finish_reason,
  );
  const stop = stops.findLast(Boolean);
  // A swarm or a graph never records a result.
  const isOpen = !stop && statusCode === STATUS_UNSET && !/^invoke_(?:swarm|graph)$/.test(name);
  return { signal: isOpen ? "left_open" : STRANDS_STOPS.get(snakeCase(asText(stop) ?? "")) };
};

const readSmolagents: Reader = ({ attributes, name }, kind, failed) => {
  if (kind === "tool") return { signal: attributes["tool.name"] === "final_answer" && !failed ? "result" : undefined };
  if (kind !== "agent") return {};
  const given = /^(?!(?:Code|ToolCalling|MultiStep)Agent\.)(.{1,200})\.run$/.exec(name)?.[1];
  return { name: given, stepLimit: asCount(attributes["smolagents.max_steps"]) };
};

export const READERS: Partial<Record<Framework, Reader>> = {
  openai_agents: readOpenAiAgents,
  pydantic_ai: readPydanticAi,
  mastra: readMastra,
  crewai: readCrewAi,
  google_adk: readGoogleAdk,
  strands: readStrands,
  smolagents: readSmolagents,
  claude_agent: ({ name }) => ({ isAgent: name === "claude_code.interaction" || undefined }),
  // A workflow's span bears the name of the application's class.
  llamaindex: ({ name }) => ({ isAgent: /(?<!Pipeline)\.run$/.test(name) || undefined }),
};

const readDspy: Reader = ({ attributes }, kind) => {
  const { termination_reason: stop, history } = kind === "agent" ? asObject(attributes["output.value"]) : {};
  if (stop !== "submit" && stop !== "forced_submit") return {};
  // An answer is also forced after a turn that did not parse, or that asked for no tool.
  const isLastTurn = (turn: unknown): boolean => /last turn/.test(asText(asObject(turn).turn_budget) ?? "");
  const ranOut = stop === "forced_submit" && asList(asObject(history).messages).some(isLastTurn);
  return { signal: ranOut ? "forced_answer" : "result" };
};

const readMicrosoftAgents: Reader = ({ attributes }, kind) => {
  const last = kind === "agent" ? asList(asStructure(attributes["gen_ai.output.messages"])).at(-1) : undefined;
  const asks = asList(asObject(last).parts).some((part) => asObject(part).type === "function_approval_request");
  return { signal: asks ? "approval" : undefined };
};

const AUTOGEN_STOPS: [RegExp, Signal][] = [
  [/^Token usage limit reached/, "limit"],
  // Conditions that were met together are listed, and another among them is a proper end.
  [/^Maximum number of (?:messages \d+ reached, current message count: \d+|turns \d+ reached\.)$/, "counted_out"],
  [/^Handoff to /, "suspended"],
];

const readAutoGenTeam: Reader = ({ attributes }, kind) => {
  const stop = kind === "agent" ? asText(asObject(attributes["output.value"]).stop_reason) : undefined;
  return { signal: AUTOGEN_STOPS.find(([opening]) => opening.test(stop ?? ""))?.[1] };
};

/** By scope, for libraries that are not told apart as frameworks. */
export const OTHER_READERS = new Map<string, Reader>([
  ["openinference.instrumentation.dspy", readDspy],
  ["openinference.instrumentation.instructor", (_, kind) => ({ signal: kind === "wrapper" ? "result" : undefined })],
  ["openinference.instrumentation.autogen_agentchat", readAutoGenTeam],
  ["agent_framework", readMicrosoftAgents],
]);
