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

const error = (type: string, message: string): object => ({
  type: "error",
  error: { type, message },
});

const words: Wire["words"] = {
  stop: "end_turn",
  tool_call: "tool_use",
  cut_off: "max_tokens",
  cut_off_in_tool_call: "max_tokens",
  reasoning_used_budget: "max_tokens",
  refusal: "refusal",
  empty: "end_turn",
  pause: "pause_turn",
};

/** A block as it is whole, as it starts in a stream, and the delta between the two. */
function blockOf(ending: Ending, id: string, said: Content): [whole: object, start: object, delta: object] | undefined {
  if (hasText(ending))
    return [
      { type: "text", text: said.text },
      { type: "text", text: "" },
      { type: "text_delta", text: said.text },
    ];
  if (ending === "reasoning_used_budget") {
    const start = { type: "thinking", thinking: "", signature: "" };
    return [{ ...start, thinking: said.text }, start, { type: "thinking_delta", thinking: said.text }];
  }
  if (!hasToolCall(ending)) return undefined;
  const start = { type: "tool_use", id: `toolu_${id}`, name: said.tool, input: {} };
  const whole = { ...start, input: ending === "tool_call" ? said.arguments : {} };
  return [whole, start, { type: "input_json_delta", partial_json: argumentsOf(ending, said) }];
}

interface Message {
  usage: Record<string, number>;
  [field: string]: unknown;
}

const reply = (ending: Ending, id: string, said: Content): Message => ({
  id: `msg_${id}`,
  type: "message",
  role: "assistant",
  model: said.model ?? "claude-test",
  content: blockOf(ending, id, said)?.slice(0, 1) ?? [],
  stop_reason: words[ending],
  stop_sequence: null,
  usage: { input_tokens: 15, cache_read_input_tokens: 5, output_tokens: outputTokens(ending, said) },
});

export const anthropic: Wire = {
  path: /\/messages/,
  words,
  rejections: {
    rate_limit: [429, error("rate_limit_error", "This request would exceed your rate limit")],
    quota: [400, error("invalid_request_error", "Your credit balance is too low to access the API")],
    context_length: [400, error("invalid_request_error", "prompt is too long: 210000 tokens > 200000 maximum")],
    overload: [529, error("overloaded_error", "Overloaded")],
  },
  reply,
  events(ending, id, said): Events {
    const { usage, stop_reason, ...whole } = reply(ending, id, said);
    const [, content_block, delta] = blockOf(ending, id, said) ?? [];
    const message = { ...whole, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } };
    const block = [
      { type: "content_block_start", index: 0, content_block },
      { type: "content_block_delta", index: 0, delta },
    ];
    return {
      body: [{ type: "message_start", message }, ...(delta ? block : [])],
      finish: [
        ...(delta ? [{ type: "content_block_stop", index: 0 }] : []),
        {
          type: "message_delta",
          delta: { stop_reason, stop_sequence: null },
          usage: { output_tokens: usage.output_tokens },
        },
        { type: "message_stop" },
      ],
    };
  },
  errorEvent: error("api_error", "Internal server error"),
  eventName: "type",
};
