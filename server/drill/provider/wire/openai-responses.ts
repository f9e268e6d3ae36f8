import { OPENAI_REJECTIONS } from "./openai-chat";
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

const words: Wire["words"] = {
  stop: "completed",
  tool_call: "completed",
  cut_off: "max_output_tokens",
  cut_off_in_tool_call: "max_output_tokens",
  reasoning_used_budget: "max_output_tokens",
  output_block: "content_filter",
  refusal: "completed",
  empty: "completed",
};

const statusOf = (ending: Ending): string => (words[ending] === "completed" ? "completed" : "incomplete");

type Fields = Record<string, unknown>;

function partOf(ending: Ending, said: Content): Fields | undefined {
  if (ending === "refusal") return { type: "refusal", refusal: said.refusal };
  return hasText(ending) ? { type: "output_text", text: said.text, annotations: [] } : undefined;
}

function itemOf(ending: Ending, id: string, said: Content): Fields | undefined {
  const [status, part] = [statusOf(ending), partOf(ending, said)];
  if (part) return { type: "message", id: "msg_1", role: "assistant", status, content: [part] };
  if (ending === "reasoning_used_budget") return { type: "reasoning", id: "rs_1", summary: [] };
  if (!hasToolCall(ending)) return undefined;
  const call = { call_id: `call_${id}`, name: said.tool, arguments: argumentsOf(ending, said) };
  return { type: "function_call", id: "fc_1", status, ...call };
}

function reply(ending: Ending, id: string, said: Content): Fields & { output: Fields[] } {
  const [item, tokens] = [itemOf(ending, id, said), outputTokens(ending, said)];
  return {
    id: `resp_${id}`,
    object: "response",
    created_at: 1,
    model: said.model ?? "gpt-test",
    status: statusOf(ending),
    error: null,
    incomplete_details: statusOf(ending) === "incomplete" ? { reason: words[ending] } : null,
    output: item ? [item] : [],
    usage: {
      input_tokens: 20,
      output_tokens: tokens,
      output_tokens_details: { reasoning_tokens: ending === "reasoning_used_budget" ? tokens : 0 },
    },
  };
}

function itemEvents(ending: Ending, id: string, said: Content): object[] {
  const [item, part] = [itemOf(ending, id, said), partOf(ending, said)];
  if (!item) return [];
  const at = { output_index: 0, item_id: item.id, content_index: 0 };
  const blank = part ? { content: [] } : hasToolCall(ending) ? { arguments: "" } : {};
  const events: object[] = [{ type: "response.output_item.added", output_index: 0, item: { ...item, ...blank } }];
  if (part) {
    const field = part.refusal ? "refusal" : "text";
    events.push(
      { type: "response.content_part.added", ...at, part: { ...part, [field]: "" } },
      { type: `response.${part.type}.delta`, ...at, delta: part[field] },
    );
  }
  if (hasToolCall(ending)) {
    events.push({ type: "response.function_call_arguments.delta", ...at, delta: argumentsOf(ending, said) });
  }
  return events;
}

export const openAiResponses: Wire = {
  path: /\/responses/,
  words,
  rejections: OPENAI_REJECTIONS,
  reply,
  events(ending, id, said): Events {
    const response = reply(ending, id, said);
    const begun = { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null };
    return {
      body: [{ type: "response.created", response: begun }, ...itemEvents(ending, id, said)],
      finish: [
        ...response.output.map((item) => ({ type: "response.output_item.done", output_index: 0, item })),
        { type: `response.${response.status}`, response },
      ],
    };
  },
  errorEvent: {
    type: "error",
    sequence_number: 9,
    code: "server_error",
    message: "The server had an error",
    param: null,
  },
  eventName: "type",
};
