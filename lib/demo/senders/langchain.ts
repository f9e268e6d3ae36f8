import type { CallRequest, Completion } from "../provider";
import type { DemoAttributes, SpanDraft } from "../recorder";
import { finishWord } from "./gen-ai";

// An agent from LangChain's `createAgent` for Node, as OpenInference's instrumentation records it.

export interface ChatMessage {
  role: "user" | "assistant" | "tool";
  content: string;
  toolCall?: { name: string; input: object };
}

/** Where in its graph an agent is. */
export interface GraphPlace {
  agent: string;
  step?: number;
  node?: string;
}

function langChainSpan(name: string, kind: string, place: GraphPlace, attributes: DemoAttributes): SpanDraft {
  const metadata = {
    ls_integration: kind === "LLM" ? "langchain_chat_model" : "langchain_create_agent",
    lc_agent_name: place.agent,
    langgraph_step: place.step,
    langgraph_node: place.node,
  };
  return {
    name,
    scope: "@arizeai/openinference-instrumentation-langchain",
    kind: "internal",
    attributes: { "openinference.span.kind": kind, metadata: JSON.stringify(metadata), ...attributes },
  };
}

/** The graph itself, or one of its nodes. */
export function chainSpan(place: GraphPlace, attributes: DemoAttributes = {}): SpanDraft {
  return langChainSpan(place.node ?? place.agent, "CHAIN", place, attributes);
}

function flattened(prefix: string, messages: ChatMessage[]): DemoAttributes {
  const attributes: DemoAttributes = {};
  for (const [index, { role, content, toolCall }] of messages.entries()) {
    const key = `${prefix}.${index}.message`;
    attributes[`${key}.role`] = role;
    attributes[`${key}.content`] = content;
    attributes[`${key}.tool_calls.0.tool_call.function.name`] = toolCall?.name;
    attributes[`${key}.tool_calls.0.tool_call.function.arguments`] = toolCall && JSON.stringify(toolCall.input);
  }
  return attributes;
}

/** The last of `messages` is the answer. */
export function chatModelSpan(
  place: GraphPlace,
  request: CallRequest,
  reply: Completion,
  messages: ChatMessage[],
): SpanDraft {
  const { model, maxTokens } = request;
  return langChainSpan("ChatOpenAI", "LLM", place, {
    "llm.provider": model.provider,
    "llm.system": model.provider,
    "llm.model_name": model.name,
    "llm.invocation_parameters": JSON.stringify({ model: model.name, stream: false, max_tokens: maxTokens }),
    "llm.token_count.prompt": request.inputTokens,
    "llm.token_count.completion": reply.outputTokens,
    "llm.finish_reason": finishWord(request, reply),
    ...flattened("llm.input_messages", messages.slice(0, -1)),
    ...flattened("llm.output_messages", messages.slice(-1)),
  });
}

export function toolSpan(place: GraphPlace, name: string, input: object, content: string, callId: string): SpanDraft {
  const kwargs = { status: "success", content, tool_call_id: callId, name };
  const output = { lc: 1, type: "constructor", id: ["langchain_core", "messages", "ToolMessage"], kwargs };
  return langChainSpan(name, "TOOL", place, {
    "tool.name": name,
    "input.value": JSON.stringify(input),
    "output.value": JSON.stringify({ output }),
  });
}

/** The class is named only in the stack trace, which follows the message. */
export function thrown(name: string, message: string): SpanDraft["error"] {
  return { message: `${message}\n\n${name}: ${message}\n    at CompiledStateGraph._runLoop (pregel/index.js)` };
}
