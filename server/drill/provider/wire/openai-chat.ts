import {
  argumentsOf,
  type Content,
  type Ending,
  type Events,
  hasText,
  hasToolCall,
  outputTokens,
  type Wire,
} from "./wire";

const error = (type: string, code: string | null, message: string): object => ({
  error: { message, type, param: null, code },
});

export const OPENAI_REJECTIONS: Wire["rejections"] = {
  prompt_block: [400, error("invalid_request_error", "content_filter", "The response was filtered")],
  rate_limit: [429, error("requests", "rate_limit_exceeded", "Rate limit reached for requests")],
  quota: [429, error("insufficient_quota", "insufficient_quota", "You exceeded your current quota")],
  context_length: [400, error("invalid_request_error", "context_length_exceeded", "The input is too long")],
  overload: [503, error("server_error", null, "The engine is currently overloaded")],
};

const words: Wire["words"] = {
  stop: "stop",
  tool_call: "tool_calls",
  cut_off: "length",
  cut_off_in_tool_call: "length",
  reasoning_used_budget: "length",
  output_block: "content_filter",
  refusal: "stop",
  empty: "stop",
};

function message(ending: Ending, id: string, said: Content): object {
  const call = { name: said.tool, arguments: argumentsOf(ending, said) };
  return {
    role: "assistant",
    content: hasText(ending) ? said.text : null,
    refusal: ending === "refusal" ? said.refusal : null,
    ...(hasToolCall(ending) && { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: call }] }),
  };
}

function usage(ending: Ending, said: Content): object {
  const tokens = outputTokens(ending, said);
  return {
    prompt_tokens: 20,
    completion_tokens: tokens,
    total_tokens: 20 + tokens,
    completion_tokens_details: { reasoning_tokens: ending === "reasoning_used_budget" ? tokens : 0 },
  };
}

const head = (id: string, object: string, said: Content): object => ({
  id: `chatcmpl-${id}`,
  object,
  created: 1,
  model: said.model ?? "gpt-test",
});

export const openAiChat: Wire = {
  path: /\/chat\/completions/,
  words,
  rejections: OPENAI_REJECTIONS,
  reply: (ending, id, said) => ({
    ...head(id, "chat.completion", said),
    choices: [{ index: 0, message: message(ending, id, said), finish_reason: words[ending] }],
    usage: usage(ending, said),
  }),
  events(ending, id, said): Events {
    const chunk = (delta: object, finish_reason: string | null = null): object => ({
      ...head(id, "chat.completion.chunk", said),
      choices: [{ index: 0, delta, finish_reason }],
    });
    return {
      body: [chunk({ role: "assistant", content: "" }), chunk(message(ending, id, said))],
      finish: [chunk({}, words[ending]), { ...chunk({}), choices: [], usage: usage(ending, said) }, "[DONE]"],
    };
  },
  errorEvent: error("server_error", null, "The server had an error"),
};
