import type { BaseApi } from "../apis";
import { code, invoke } from "../code";
import { ANTHROPIC } from "./anthropic";
import { BEDROCK, CLAUDE_FIELDS } from "./bedrock";
import { ESTIMATE_TOKENS } from "./estimate";
import { BLOCK_WORDS } from "./gemini";
import { fromModule } from "./imports";
import { OPENAI_CHAT } from "./openai-chat";
import { type Ask, type Sdk, THINKING_BUDGET } from "./sdk";

/** What differs between LangChain's chat models, which pass on each provider's own words and errors. */
interface ChatModel extends Pick<Sdk, "limitName" | "imports" | "error"> {
  lowReasoning: Record<NonNullable<Ask["lowReasoning"]>, string>;
  /** The key of `response_metadata` that says how it ended. */
  finishKey: string;
  reply: Pick<Sdk["reply"], "cutOff" | "declined"> & { finish?: string };
}

const meta = (key: string): string => `reply.response_metadata.get("${key}")`;
const INCOMPLETE = `(${meta("incomplete_details")} or {}).get("reason")`;

const OPENAI = {
  imports: OPENAI_CHAT.python.imports,
  error: OPENAI_CHAT.python.error,
  limitName: "max_tokens",
  lowReasoning: { effort: 'reasoning_effort="low"', budget: 'reasoning_effort="low"' },
};

const CHAT_MODELS: Record<BaseApi, ChatModel> = {
  openai: {
    ...OPENAI,
    finishKey: "finish_reason",
    reply: {
      cutOff: `${meta("finish_reason")} == "length"`,
      declined: `${meta("finish_reason")} == "content_filter" or bool(reply.additional_kwargs.get("refusal"))`,
    },
  },
  openai_responses: {
    ...OPENAI,
    finishKey: "status",
    reply: {
      finish: `${INCOMPLETE} or ${meta("status")}`,
      cutOff: `${INCOMPLETE} == "max_output_tokens"`,
      declined: code`
        ${INCOMPLETE} == "content_filter" or any(
            block["type"] == "refusal" for block in reply.content if isinstance(block, dict)
        )`,
    },
  },
  anthropic: {
    imports: ANTHROPIC.python.imports,
    error: ANTHROPIC.python.error,
    limitName: "max_tokens",
    lowReasoning: {
      effort: 'output_config={"effort": "low"}',
      budget: `thinking={"type": "enabled", "budget_tokens": ${THINKING_BUDGET}}`,
    },
    finishKey: "stop_reason",
    reply: {
      cutOff: `${meta("stop_reason")} in ("max_tokens", "model_context_window_exceeded")`,
      declined: `${meta("stop_reason")} == "refusal"`,
    },
  },
  gemini: {
    imports: [
      fromModule("google.genai", "errors"),
      fromModule("langchain_google_genai.chat_models", "ChatGoogleGenerativeAIError"),
    ],
    // It raises errors of its own, each caused by the client's.
    error: {
      type: "(errors.APIError, ChatGoogleGenerativeAIError)",
      status: 'getattr(error.__cause__ or error, "code", 0)',
      details: "type(error).__name__",
      outOfCredit: '"PerDay" in str(error) or "credits are depleted" in str(error)',
    },
    limitName: "max_output_tokens",
    lowReasoning: { effort: 'thinking_level="low"', budget: `thinking_budget=${THINKING_BUDGET}` },
    finishKey: "finish_reason",
    reply: {
      cutOff: `${meta("finish_reason")} == "MAX_TOKENS"`,
      declined: code`
        bool((${meta("prompt_feedback")} or {}).get("block_reason")) or (
            ${meta("finish_reason")}
            in (${BLOCK_WORDS})
        )`,
    },
  },
  bedrock: {
    imports: BEDROCK.python.imports,
    error: BEDROCK.python.error,
    limitName: "max_tokens",
    lowReasoning: {
      effort: `additional_model_request_fields=${CLAUDE_FIELDS.python.effort}`,
      budget: `additional_model_request_fields=${CLAUDE_FIELDS.python.budget}`,
    },
    finishKey: "stopReason",
    reply: {
      cutOff: `${meta("stopReason")} in ("max_tokens", "model_context_window_exceeded")`,
      declined: `${meta("stopReason")} in ("guardrail_intervened", "content_filtered")`,
    },
  },
};

/** `model` is a chat model. */
export function langChainPython(api: BaseApi): Sdk {
  const chat = CHAT_MODELS[api];
  return {
    imports: [
      ...chat.imports,
      fromModule("langchain.chat_models", "init_chat_model"),
      fromModule("langchain_core.messages", "HumanMessage", "ToolMessage"),
    ],
    limitName: chat.limitName,
    ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) =>
      invoke(
        `${model}${tools ? ".bind_tools(tools)" : ""}.invoke`,
        messages,
        limit && `${chat.limitName}=${limit}`,
        lowReasoning && chat.lowReasoning[lowReasoning],
      ),
    connect: ({ retries, timeoutSeconds }) =>
      `model = ${invoke(
        "init_chat_model",
        "**settings",
        // Google's model counts the first try too.
        `max_retries=${api === "gemini" ? retries + 1 : retries}`,
        timeoutSeconds && `timeout=${timeoutSeconds}`,
      )}`,
    userMessage: (text) => `HumanMessage(${text})`,
    countTokens: ESTIMATE_TOKENS.python,
    stream: code`
      finish = None
      for chunk in model.stream(messages):
          show(chunk.text)
          finish = chunk.response_metadata.get("${chat.finishKey}") or finish`,
    cancellable: code`
      for chunk in model.stream(messages):
          if user_left():
              break
          show(chunk.text)`,
    reply: { finish: meta(chat.finishKey), ...chat.reply, text: "reply.text", keep: "messages.append(reply)" },
    tools: {
      calls: "reply.tool_calls",
      name: 'call["name"]',
      input: 'call["args"]',
      result: 'ToolMessage(output, tool_call_id=call["id"])',
      failure: 'ToolMessage(problem, tool_call_id=call["id"], status="error")',
      send: "messages.extend(results)",
    },
    error: chat.error,
  };
}
