import { GOOGLE_REJECTIONS } from "./gemini";
import { ARGUMENTS, type Ending, hasText, hasToolCall, outputTokens, SECRET, TEXT, type Wire } from "./wire";

const words: Wire["words"] = {
  stop: "completed",
  tool_call: "requires_action",
  cut_off: "incomplete",
  cut_off_in_tool_call: "incomplete",
  reasoning_used_budget: "incomplete",
  empty: "completed",
};

function stepOf(ending: Ending, id: string) {
  if (hasToolCall(ending)) return { type: "function_call", id: `call_${id}`, name: "look_up", arguments: ARGUMENTS };
  if (ending === "reasoning_used_budget") return { type: "thought", summary: [{ type: "text", text: TEXT }] };
  return { type: "model_output", content: hasText(ending) ? [{ type: "text", text: TEXT }] : [] };
}

function interaction(ending: Ending, id: string) {
  const counted = ending === "reasoning_used_budget" ? "total_thought_tokens" : "total_output_tokens";
  const usage = { total_input_tokens: 20, [counted]: outputTokens(ending) };
  return { id, object: "interaction", model: "gemini-test", status: words[ending], usage };
}

export const geminiInteractions: Wire = {
  path: /\/interactions/,
  words,
  rejections: GOOGLE_REJECTIONS,
  reply: (ending, id) => ({ ...interaction(ending, id), steps: [stepOf(ending, id)] }),
  events(ending, id) {
    const { content = [], ...step } = stepOf(ending, id);
    return {
      body: [
        { event_type: "interaction.created", interaction: { id, model: "gemini-test", status: "in_progress" } },
        { event_type: "step.start", index: 0, step },
        ...content.map((delta) => ({ event_type: "step.delta", index: 0, delta })),
      ],
      finish: [
        { event_type: "step.stop", index: 0 },
        { event_type: "interaction.completed", interaction: interaction(ending, id) },
      ],
    };
  },
  errorEvent: { event_type: "error", error: { code: "internal", message: `Failed on ${SECRET}` } },
  eventName: "event_type",
};
