import { GOOGLE_REJECTIONS } from "./gemini";
import { type Content, type Ending, type Events, hasText, hasToolCall, outputTokens, type Wire } from "./wire";

const words: Wire["words"] = {
  stop: "completed",
  tool_call: "requires_action",
  cut_off: "incomplete",
  cut_off_in_tool_call: "incomplete",
  reasoning_used_budget: "incomplete",
  empty: "completed",
};

interface Step {
  content?: object[];
  [field: string]: unknown;
}

function stepOf(ending: Ending, id: string, said: Content): Step {
  if (hasToolCall(ending))
    return { type: "function_call", id: `call_${id}`, name: said.tool, arguments: said.arguments };
  if (ending === "reasoning_used_budget") return { type: "thought", summary: [{ type: "text", text: said.text }] };
  return { type: "model_output", content: hasText(ending) ? [{ type: "text", text: said.text }] : [] };
}

function interaction(ending: Ending, id: string, said: Content): object {
  const counted = ending === "reasoning_used_budget" ? "total_thought_tokens" : "total_output_tokens";
  const usage = { total_input_tokens: 20, [counted]: outputTokens(ending, said) };
  return { id, object: "interaction", model: said.model ?? "gemini-test", status: words[ending], usage };
}

export const geminiInteractions: Wire = {
  path: /\/interactions/,
  words,
  rejections: GOOGLE_REJECTIONS,
  reply: (ending, id, said) => ({ ...interaction(ending, id, said), steps: [stepOf(ending, id, said)] }),
  events(ending, id, said): Events {
    const { content = [], ...step } = stepOf(ending, id, said);
    return {
      body: [
        {
          event_type: "interaction.created",
          interaction: { id, model: said.model ?? "gemini-test", status: "in_progress" },
        },
        { event_type: "step.start", index: 0, step },
        ...content.map((delta) => ({ event_type: "step.delta", index: 0, delta })),
      ],
      finish: [
        { event_type: "step.stop", index: 0 },
        { event_type: "interaction.completed", interaction: interaction(ending, id, said) },
      ],
    };
  },
  errorEvent: { event_type: "error", error: { code: "internal", message: "The server had an error" } },
  eventName: "event_type",
};
