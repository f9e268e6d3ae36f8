import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import type { CauseGuide } from "../types";
import { BREAK_LOOP, HANDLE_LIMIT, ROLL_BACK } from "./shared-fixes";

export const STEP_LIMIT: CauseGuide = {
  title: CAUSE_LABELS.step_limit,
  summary: "The framework stopped the run at its limit of steps, tokens or money, before the agent had answered.",
  happened: [
    "An agent calls the model, runs the tools that it asks for, and calls it again, until it answers without asking for one. The framework counts the rounds and stops at its limit. The model does not know the limit and does not wrap up for it.",
    "Every call may have ended well, so no rate of calls shows this. The user got an error, an empty text or a forced guess, after the longest wait and at the highest cost that a run can have.",
  ],
  confirm: [
    "Open an example and read down its tools. Different tools or arguments at each step are a long task. The same call again and again is a loop.",
    "Count the model calls of a few stopped runs. The same number each time is a limit of steps. Different numbers point to a budget of tokens or money.",
    "The AI SDK and Mastra stop without an error, so look for their runs under the ending Ended on a tool.",
    "Look for failed tools and bad tool calls. Each one spends a step and gains nothing.",
  ],
  fixes: [
    {
      id: "find-why",
      title: "Find out whether the runs were making progress or going in circles",
      body: "Read the tools of three stopped runs. A loop is only found where the sender records the tools' arguments, and a model that rewords the same search each time is never found. An agent that wanders usually lacks a tool that it needs, or was never told when to give up.",
    },
    { ...BREAK_LOOP, rulesOut: ["raise-steps", "trim-budget", "find-why"] },
    {
      id: "raise-steps",
      title: "If the runs were making progress, set the limit above your longest answered runs",
      body: "Take the most steps that an answered run needed, and add half again. A run that answers sooner costs no more under a higher limit.",
      recipe: "limit",
      snippet: {
        typescript: (sdk, { steps }) => code`
        for (let step = 0; step < ${steps}; step++) {
          const reply = ${sdk.ask({ tools: true })};
          const calls = ${sdk.tools.calls};
          if (calls.length === 0) return reply;
          ${sdk.reply.keep}
          const results = await runTools(calls);
          ${sdk.tools.send}
        }
        throw new Error("No answer after ${steps} steps");`,
        python: (sdk, { steps }) => code`
        for _ in range(${steps}):
            reply = ${sdk.ask({ tools: true })}
            calls = ${sdk.tools.calls}
            if not calls:
                break
            ${sdk.reply.keep}
            results = run_tools(calls)
            ${sdk.tools.send}
        else:
            raise RuntimeError("No answer after ${steps} steps")`,
      },
    },
    {
      id: "trim-budget",
      title: "If a budget of tokens or money ran out, send less with each step",
      body: "Each step sends the whole history again, so one bulky tool result is paid for at every step after it. Return only the fields that the model needs, page long lists, and summarise old results. A tool that takes a list of items saves a step for each.",
    },
    HANDLE_LIMIT,
    ROLL_BACK,
  ],
  avoid: [
    "Don't remove the limit. It is all that stands between a loop and your bill.",
    "Don't retry the whole run. It repeats every side effect of its tools, and usually stops at the same place.",
    'Don\'t show the last message as the answer. It is often "Let me check that", or nothing.',
  ],
  related: ["tool_loop", "bad_tool_call", "tool_error"],
};
