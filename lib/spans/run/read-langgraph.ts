import { asLabel, asList, asObject, asStructure, asText, firstOf, isObject } from "@/lib/base/values";
import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import { FINISH_ATTRIBUTE, OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import { MAX_OPENING_LENGTH, SIGNALS, type Signal, signalOfMessage } from "@/lib/outcome/signals";
import type { SpanKind } from "../facts";
import { unquoted } from "../quoted";
import type { AgentReading } from "./framework-readers";

/** Where senders other than OpenInference put each key of LangChain's metadata. */
const METADATA_PREFIXES = [
  "langfuse.observation.metadata.",
  "langsmith.metadata.",
  "traceloop.association.properties.",
];

function metadataReader(name: string): (attributes: Attributes) => string | undefined {
  const keys = METADATA_PREFIXES.map((prefix) => prefix + name);
  return (attributes) => {
    const key = keys.find((one) => attributes[one] !== undefined);
    return key && asLabel(unquoted(attributes, key));
  };
}

const nodeOf = metadataReader("langgraph_node");
const agentNameOf = metadataReader("lc_agent_name");
const integrationOf = metadataReader("ls_integration");
const OUTPUT = [
  "output.value",
  "langfuse.observation.output",
  "traceloop.entity.output",
  "mlflow.spanOutputs",
  "gen_ai.completion",
  OUTPUT_ATTRIBUTE,
];
/** Langfuse records what a step threw to steer the graph as a note, and as no error. */
const NOTED_INTERRUPT = /^[([]Interrupt\(/;

/** What a graph is called when nobody named it. */
const UNNAMED = /^(?:LangGraph|Compiled(?:State)?Graph|Pregel|AgentExecutor)$/;
const GRAPH_INTEGRATION = /^(?:langgraph|langchain_create_agent|deepagents)/;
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
  const lastPart = asObject(asList(message.parts).at(-1));
  const speaker = message.role ?? (Array.isArray(message.id) ? message.id.at(-1) : message.type);
  return /^(?:assistant|ai|AIMessage(?:Chunk)?)$/.test(asText(speaker) ?? "")
    ? asText(fields.content ?? lastPart.content)
    : undefined;
}

/**
 * The limits that throw nothing leave a fixed last message; earlier ones belong to the thread's earlier runs. A whole
 * JSON object is a result even where no finish was recorded, since an answer that was cut off would not parse.
 */
function signalOfState(attributes: Attributes): Signal | undefined {
  const output = firstOf(attributes, OUTPUT, asText);
  if (!output) return undefined;
  const sent = asStructure(output);
  const state = Array.isArray(sent) ? { messages: sent } : asObject(asObject(sent).outputs ?? sent);
  const answer = assistantText(asList(state.messages).at(-1));
  const signal = signalOfMessage((answer ?? asText(state.output) ?? output).slice(0, MAX_OPENING_LENGTH));
  if (signal && SIGNALS[signal].means === "step_limit") return signal;
  return isObject(state.structuredResponse ?? state.structured_response ?? asStructure(answer)) ? "result" : undefined;
}

/** OpenLIT records no calls in an asynchronous graph, but gives the graph the finish of its last message. */
function signalOfGraph(attributes: Attributes): Signal | undefined {
  return (
    signalOfState(attributes) ?? (asList(attributes[FINISH_ATTRIBUTE])[0] === "length" ? "returned_cut" : undefined)
  );
}

/** Undefined for a span that LangChain did not write. Its instrumentors call any step an agent or a workflow. */
export function readLangGraph(
  { attributes, name: sent }: OtlpSpan,
  kind: SpanKind | undefined,
  isOwnScope: boolean,
): AgentReading | undefined {
  const metadata = isOwnScope || attributes["mlflow.spanType"] ? asObject(attributes.metadata) : undefined;
  const node = asLabel(metadata?.langgraph_node) ?? nodeOf(attributes);
  const agentName = asLabel(metadata?.lc_agent_name) ?? agentNameOf(attributes);
  const integration = asText(metadata?.ls_integration) ?? integrationOf(attributes);
  const name = sent.replace(/^(?:workflow|invoke_agent|execute_task) |\.(?:workflow|task)$/, "");
  if (!isOwnScope && !node && !agentName && !integration && !UNNAMED.test(name)) return undefined;

  if (NOTED_INTERRUPT.test(asText(attributes["langfuse.observation.status_message"]) ?? ""))
    return { isAgent: false, name: agentName, isGraphNode: node === name, signal: "interrupt" };
  const isOutermost = !node && (GRAPH_INTEGRATION.test(integration ?? "") || sent.startsWith("invoke_agent "));
  if (isOutermost || name === agentName || UNNAMED.test(name)) {
    return { isAgent: true, name: agentName ?? graphName(name), signal: signalOfGraph(attributes) };
  }
  if (node) return { isAgent: false, name: agentName, isGraphNode: node === name };
  if (name.startsWith("Runnable")) return { isAgent: false };
  // In some releases a graph with a name of its own says nothing else of itself.
  return { signal: kind === undefined || kind === "agent" ? signalOfGraph(attributes) : undefined };
}
