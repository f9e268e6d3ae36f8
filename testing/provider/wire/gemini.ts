import { ARGUMENTS, type Ending, hasText, hasToolCall, outputTokens, SECRET, TEXT, type Wire } from "./wire";

const error = (code: number, status: string, message: string, details: object[] = []) => ({
  error: { code, message: `${message} (${SECRET})`, status, details },
});

/** Gemini words its per-minute limit and its daily one alike. Only the quota's id differs. */
const exhausted = (period: string) =>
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

function partsOf(ending: Ending): object[] {
  if (hasToolCall(ending))
    return [{ functionCall: { name: "look_up", args: ending === "tool_call" ? ARGUMENTS : {} } }];
  if (ending === "reasoning_used_budget") return [{ text: TEXT, thought: true }];
  return [{ text: hasText(ending) ? TEXT : "" }];
}

function response(ending: Ending, id: string, parts: object[], finishReason?: string) {
  const head = { responseId: id, modelVersion: "gemini-test" };
  const counted = ending === "reasoning_used_budget" ? "thoughtsTokenCount" : "candidatesTokenCount";
  const usageMetadata = { promptTokenCount: 20, ...(finishReason && { [counted]: outputTokens(ending) || undefined }) };
  if (ending === "prompt_block") {
    return { ...head, promptFeedback: { blockReason: words[ending] }, usageMetadata: { promptTokenCount: 20 } };
  }
  return { ...head, candidates: [{ index: 0, content: { role: "model", parts }, finishReason }], usageMetadata };
}

export const gemini: Wire = {
  path: /:(?:streamG|g)enerateContent/,
  words,
  rejections: GOOGLE_REJECTIONS,
  reply: (ending, id) => response(ending, id, partsOf(ending), words[ending]),
  events: (ending, id) => ({
    body: ending === "prompt_block" ? [] : [response(ending, id, partsOf(ending))],
    finish: [response(ending, id, [{ text: "" }], words[ending])],
  }),
  errorEvent: error(500, "INTERNAL", "An internal error has occurred"),
};
