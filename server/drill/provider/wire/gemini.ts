import { type Content, type Ending, hasText, hasToolCall, outputTokens, type Wire } from "./wire";

const error = (code: number, status: string, message: string, details: object[] = []): object => ({
  error: { code, message, status, details },
});

/** Gemini words its per-minute limit and its daily one alike. Only the quota's id differs. */
const exhausted = (period: string): object =>
  error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota", [
    { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId: `GenerateRequests${period}` }] },
  ]);

export const GOOGLE_REJECTIONS: Wire["rejections"] = {
  rate_limit: [429, exhausted("PerMinute")],
  quota: [429, exhausted("PerDay")],
  context_length: [400, error(400, "INVALID_ARGUMENT", "The input exceeds the maximum number of tokens allowed")],
  overload: [503, error(503, "UNAVAILABLE", "The model is overloaded")],
};

const words: Wire["words"] = {
  stop: "STOP",
  tool_call: "STOP",
  cut_off: "MAX_TOKENS",
  cut_off_in_tool_call: "MAX_TOKENS",
  reasoning_used_budget: "MAX_TOKENS",
  output_block: "SAFETY",
  prompt_block: "PROHIBITED_CONTENT",
  empty: "STOP",
};

function partsOf(ending: Ending, said: Content): object[] {
  if (hasToolCall(ending))
    return [{ functionCall: { name: said.tool, args: ending === "tool_call" ? said.arguments : {} } }];
  if (ending === "reasoning_used_budget") return [{ text: said.text, thought: true }];
  return [{ text: hasText(ending) ? said.text : "" }];
}

function response(ending: Ending, id: string, said: Content, parts: object[], finishReason?: string): object {
  const head = { responseId: id, modelVersion: said.model ?? "gemini-test" };
  const counted = ending === "reasoning_used_budget" ? "thoughtsTokenCount" : "candidatesTokenCount";
  const usageMetadata = {
    promptTokenCount: 20,
    ...(finishReason && { [counted]: outputTokens(ending, said) || undefined }),
  };
  if (ending === "prompt_block") {
    return { ...head, promptFeedback: { blockReason: words[ending] }, usageMetadata: { promptTokenCount: 20 } };
  }
  return { ...head, candidates: [{ index: 0, content: { role: "model", parts }, finishReason }], usageMetadata };
}

export const gemini: Wire = {
  path: /:(?:streamG|g)enerateContent/,
  words,
  rejections: GOOGLE_REJECTIONS,
  reply: (ending, id, said) => response(ending, id, said, partsOf(ending, said), words[ending]),
  events: (ending, id, said) => ({
    body: ending === "prompt_block" ? [] : [response(ending, id, said, partsOf(ending, said))],
    finish: [response(ending, id, said, [{ text: "" }], words[ending])],
  }),
  errorEvent: error(500, "INTERNAL", "An internal error has occurred"),
};
