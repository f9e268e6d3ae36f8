import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { LOWER_REASONING } from "../snippets";
import type { CauseGuide } from "../types";

export const EMPTY_RESPONSE: CauseGuide = {
  title: CAUSE_LABELS.empty_response,
  summary: "The call succeeded, but neither text nor a tool call came back.",
  happened: [
    "The model ended its turn without writing anything you can use. The user sees a blank message, a parser gets an empty string, or an agent stops as though it had finished.",
    "It is most common straight after a tool result, when the model takes the work to be done already. Stop sequences and reasoning can also consume an answer before any of it is visible.",
  ],
  signals: {
    openai: "`message.content` is empty or null, with no `tool_calls` and no `refusal`.",
    openai_responses: "`output` is empty or holds only reasoning items, so `output_text` is an empty string.",
    anthropic: "`stop_reason` is `end_turn`, and `content` is empty or holds only thinking.",
    gemini: "`finishReason` is `STOP`, and the candidate has no parts, or only thoughts.",
    bedrock: "`stopReason` is `end_turn`, and the message has no text or `toolUse` block.",
  },
  confirm: [
    "Look at the span before it. If that is a tool, check what the tool returned and how you sent it back.",
    "Look at output tokens. Next to none means that the model chose to say nothing. Many, nearly all reasoning, means that it thought and never answered.",
    "If the raw finish is `stop_sequence`, one of your stop sequences matched at the very start.",
  ],
  fixes: [
    {
      id: "nudge-once",
      title: "Treat a blank reply as a failure, and ask once more with a nudge",
      body: "The same transcript tends to get the same silence, so add a short message that says what you want. Leave the blank turn out of the history: several providers reject an empty assistant message on the next call.",
      snippet: {
        typescript: (sdk) => code`
        for (let attempt = 0; attempt < 2; attempt++) {
          const reply = ${sdk.ask({ tools: true })};
          const text = ${sdk.reply.text};
          const calls = ${sdk.tools.calls};
          if (text.trim() || calls.length > 0) return reply;
          messages.push(${sdk.userMessage('"Answer the question using the results above."')});
        }
        throw new Error("The model returned nothing, twice");`,
        python: (sdk) => code`
        for _ in range(2):
            reply = ${sdk.ask({ tools: true })}
            text = ${sdk.reply.text}
            calls = ${sdk.tools.calls}
            if text.strip() or calls:
                break
            messages.append(${sdk.userMessage('"Answer the question using the results above."')})
        else:
            raise RuntimeError("The model returned nothing, twice")`,
      },
    },
    {
      id: "clean-tool-results",
      title: "Send tool results on their own, and never empty",
      body: "A tool that found nothing should say so in words. Put standing instructions in the system prompt, including that the model should report back after using a tool.",
      notes: {
        anthropic:
          "Don't add a text block after each `tool_result`. The model comes to expect you to speak next, and ends its turn to let you.",
      },
    },
    {
      id: "stop-sequences",
      title: "Remove stop sequences and prefills that can end the answer at once",
      body: "A stop sequence of one newline, or a code fence, matches the first thing that many models write. A prefilled assistant turn that already reads as complete has the same effect.",
    },
    {
      id: "reasoning-budget",
      title: "If only reasoning came back, lower the effort and raise the limit",
      body: "Thinking is billed as output and is not an answer. Give the model less to think with and more room to write.",
      snippet: LOWER_REASONING,
    },
  ],
  avoid: [
    "Don't default to an empty string and carry on. That is how a blank summary overwrites a good one.",
    "Don't loop until something comes back. Each try bills the whole prompt.",
  ],
  related: ["output_truncated", "provider_refusal", "tool_call_dropped"],
};
