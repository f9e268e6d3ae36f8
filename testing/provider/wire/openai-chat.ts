import { argumentsOf, type Ending, hasText, hasToolCall, outputTokens, SECRET, TEXT, type Wire } from "./wire";

const error = (type: string, code: string | null, message: string) => ({
  error: { message: `${message} (${SECRET})`, type, param: null, code },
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

function message(ending: Ending, id: string) {
  const call = { name: "look_up", arguments: argumentsOf(ending) };
  return {
    role: "assistant",
    content: hasText(ending) ? TEXT : null,
    refusal: ending === "refusal" ? `I can't help with ${SECRET}.` : null,
    ...(hasToolCall(ending) && { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: call }] }),
  };
}

function usage(ending: Ending) {
  const tokens = outputTokens(ending);
  return {
    prompt_tokens: 20,
    completion_tokens: tokens,
    total_tokens: 20 + tokens,
    completion_tokens_details: { reasoning_tokens: ending === "reasoning_used_budget" ? tokens : 0 },
  };
}

const head = (id: string, object: string) => ({ id: `chatcmpl-${id}`, object, created: 1, model: "gpt-test" });

export const openAiChat: Wire = {
  path: /\/chat\/completions/,
  words,
  rejections: OPENAI_REJECTIONS,
  reply: (ending, id) => ({
    ...head(id, "chat.completion"),
    choices: [{ index: 0, message: message(ending, id), finish_reason: words[ending] }],
    usage: usage(ending),
  }),
  events(ending, id) {
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...head(id, "chat.completion.chunk"),
      choices: [{ index: 0, delta, finish_reason }],
    });
    return {
      body: [chunk({ role: "assistant", content: "" }), chunk(message(ending, id))],
      finish: [chunk({}, words[ending]), { ...chunk({}), choices: [], usage: usage(ending) }, "[DONE]"],
    };
  },
  errorEvent: error("server_error", null, "The server had an error"),
};
