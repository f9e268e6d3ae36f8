import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";

export const TOOL_CALL_DROPPED: CauseGuide = {
  title: CAUSE_LABELS.tool_call_dropped,
  summary: "The model asked for a tool, and your agent ended the turn instead of running it.",
  happened: [
    "The reply held a tool call under an ordinary finish word. A loop that runs tools only when the finish word says so took it for a final answer. The user got nothing, or a promise to look something up, and no error was raised.",
    "It typically appears when a loop written for one provider is pointed at another.",
  ],
  signals: {
    gemini: "`finishReason` is `STOP` even when the parts hold a `functionCall`. Gemini has no finish word for tools.",
    openai: "Some compatible servers and gateways send `finish_reason` `stop` beside `message.tool_calls`.",
    openai_responses: "`status` is `completed` whether or not `output` holds a `function_call`.",
  },
  confirm: [
    "Open an example. The call asked for a tool with a raw finish of `stop`, and its parent ended with no tool or call after it.",
    "Rule out the innocent readings: the tool ran but has no span, it waits for a person's approval, or you use its arguments as structured output and never meant to run it.",
  ],
  fixes: [
    {
      id: "look-for-calls",
      title: "Decide by the tool calls in the reply, not by its finish word",
      body: "Use the finish word to rule out truncation, and the reply's content to find tool calls. The caller of this loop must still check the last reply for a refusal.",
      notes: { anthropic: "With server tools, also resume when `stop_reason` is `pause_turn`." },
      snippet: {
        typescript: (sdk) => code`
        for (let step = 0; step < 20; step++) {
          const reply = ${sdk.ask({ tools: true })};
          if (${sdk.reply.cutOff}) {
            throw new Error("The answer was truncated");
          }
          const calls = ${sdk.tools.calls};
          if (calls.length === 0) return reply;

          const results = [];
          for (const call of calls) {
            const output = await runTool(${sdk.tools.name}, ${sdk.tools.input});
            results.push(${sdk.tools.result});
          }
          ${sdk.reply.keep}
          ${sdk.tools.send}
        }
        throw new Error("The agent did not finish in 20 steps");`,
        python: (sdk) => code`
        for _ in range(20):
            reply = ${sdk.ask({ tools: true })}
            if ${sdk.reply.cutOff}:
                raise RuntimeError("The answer was truncated")
            calls = ${sdk.tools.calls}
            if not calls:
                break

            results = []
            for call in calls:
                output = run_tool(${sdk.tools.name}, ${sdk.tools.input})
                results.append(${sdk.tools.result})
            ${sdk.reply.keep}
            ${sdk.tools.send}
        else:
            raise RuntimeError("The agent did not finish in 20 steps")`,
      },
    },
    {
      id: "read-all-parts",
      title: "Read every part of the reply, and every chunk of a stream",
      body: "A tool call often follows a sentence of text, so code that looks at the first part misses it. In a stream, the call and the finish can come in different chunks.",
    },
    {
      id: "step-limit",
      title: "Make running out of steps an error",
      body: "A loop that quietly returns its last reply at the step limit leaves the same trace. Check your framework's limit, which may be a single step by default.",
    },
  ],
  avoid: [
    "Don't force a tool call on every turn to get round it. The model can then never give its answer.",
    "Don't save the turn with its call unanswered. Providers reject such a history.",
  ],
  related: ["empty_response", "pause_abandoned"],
};
