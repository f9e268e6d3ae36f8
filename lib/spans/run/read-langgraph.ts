import { asLabel, asList, asObject, asText, firstOf, isObject } from "@/lib/base/values";
import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import type { AgentReading } from "./read-agent";
import { SIGNALS, type Signal, signalOfMessage } from "./signals";

/** Where senders other than OpenInference put each key of LangChain's metadata. */
const METADATA_PREFIXES = [
  "langfuse.observation.metadata.",
  "langsmith.metadata.",
  "traceloop.association.properties.",
];
const keysOf = (name: string): string[] => METADATA_PREFIXES.map((prefix) => prefix + name);
const NODE = keysOf("langgraph_node");
const AGENT_NAME = keysOf("lc_agent_name");
const INTEGRATION = keysOf("ls_integration");
const OUTPUT = ["output.value", "langfuse.observation.output", "traceloop.entity.output", "gen_ai.completion"];

/** What a graph is called when nobody named it. */
const UNNAMED = /^(?:LangGraph|Compiled(?:State)?Graph|Pregel|AgentExecutor)$/;
const GRAPH_INTEGRATION = /^(?:langgraph|langchain_create_agent|deepagents)/;
/** Spares nearly every graph the parsing of its whole state. */
const MENTIONS_LIMIT = /call limits? (?:exceeded|reached)|need more steps|Agent stopped due to/;
const PRINTED_CONTENT = /^content=["']/;

export function graphName(name: string): string | undefined {
  return UNNAMED.test(name) ? undefined : name;
}

/** LangChain's messages are serialized in several shapes, or printed by Python. */
function assistantText(message: unknown): string | undefined {
  if (typeof message === "string") {
    return message.includes("tool_call_id=") ? undefined : message.replace(PRINTED_CONTENT, "");
  }
  if (!isObject(message)) return undefined;
  const fields = asObject(message.kwargs ?? message.data ?? message);
  const speaker = message.role ?? (Array.isArray(message.id) ? message.id.at(-1) : message.type);
  return /^(?:assistant|ai|AIMessage(?:Chunk)?)$/.test(asText(speaker) ?? "") ? asText(fields.content) : undefined;
}

/** The limits that throw nothing leave a fixed last message. Earlier ones belong to the thread's earlier runs. */
function silentLimit(attributes: Attributes): Signal | undefined {
  const output = firstOf(attributes, OUTPUT, asText);
  if (!output || !MENTIONS_LIMIT.test(output)) return undefined;
  const sent = asObject(output);
  const state = isObject(sent.outputs) ? sent.outputs : sent;
  const text = assistantText(asList(state.messages).at(-1)) ?? asText(state.output) ?? output;
  const signal = signalOfMessage(text);
  return signal && SIGNALS[signal].means === "step_limit" ? signal : undefined;
}

/** Undefined for a span that LangChain did not write. Its instrumentors call any step an agent or a workflow. */
export function readLangGraph({ attributes, name: sent }: OtlpSpan, isOwnScope: boolean): AgentReading | undefined {
  const metadata = isOwnScope ? asObject(attributes.metadata) : undefined;
  const node = asLabel(metadata?.langgraph_node) ?? firstOf(attributes, NODE, asLabel);
  const agentName = asLabel(metadata?.lc_agent_name) ?? firstOf(attributes, AGENT_NAME, asLabel);
  const integration = asText(metadata?.ls_integration) ?? firstOf(attributes, INTEGRATION, asText);
  const name = sent.replace(/^(?:workflow|invoke_agent|execute_task) |\.(?:workflow|task)$/, "");
  if (!isOwnScope && !node && !agentName && !integration && !UNNAMED.test(name)) return undefined;

  const isOutermost = !node && (GRAPH_INTEGRATION.test(integration ?? "") || sent.startsWith("invoke_agent "));
  if (isOutermost || name === agentName || UNNAMED.test(name)) {
    return { isAgent: true, name: agentName ?? graphName(name), signal: silentLimit(attributes) };
  }
  if (node) return { isAgent: false, name: agentName, isGraphNode: node === name };
  return { isAgent: name.startsWith("Runnable") ? false : undefined, signal: silentLimit(attributes) };
}
