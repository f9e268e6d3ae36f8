import { CAUSE_LABELS } from "@/lib/outcome/labels";
import type { CauseGuide } from "../types";
import { BREAK_LOOP, HANDLE_LIMIT, ROLL_BACK } from "./shared-fixes";

export const TOOL_LOOP: CauseGuide = {
  title: CAUSE_LABELS.tool_loop,
  summary: "The agent called one tool at least five times in a row with equal arguments, and learned nothing new.",
  happened: [
    "The tool's result did not give the model what it wanted, and did not say what else to do, so it asked again. Each repeat in the history makes the next more likely.",
    "Every call and every tool may have succeeded, so a loop even improves your rates of calls. It ends when the model gives up or the step limit stops it. Polling whose results change, and batch work whose arguments differ, are not loops.",
  ],
  confirm: [
    "Open an example. The same tool runs again and again, and the input tokens of the calls between grow by the same amount each time.",
    "If the input does not grow, the result never reaches the model: your loop drops it from the history.",
    "Run the tool yourself with such arguments. An empty list, a bare error or `null` is the usual result.",
    "Check `tool_choice`. While it forces a tool, the model is unable to answer.",
  ],
  fixes: [
    {
      id: "useful-results",
      title: "Make the tool's result say what to do next",
      body: 'An empty result or a bare error invites the same call again. Say that the search worked and found nothing, whether another try could differ, and what to do instead: "No order has that id. Ask the customer to check it." After an action, say that it is done.',
    },
    BREAK_LOOP,
    {
      id: "allow-giving-up",
      title: "Let the agent give up",
      body: 'An instruction such as "keep searching until you find it" or "always check first" leaves no way out when there is nothing to find. Say in the prompt what to answer in that case. If `tool_choice` forces a tool, set it back to automatic after the first step.',
    },
    {
      id: "fix-failing-tool",
      title: "If the tool fails each time, retry inside it and then say that it is down",
      body: "A model that reads an error tries again, at the price of a whole call. Let the tool retry with a delay, and then return a result that says not to call it again in this run. Wait for slow jobs inside the tool too.",
    },
    ROLL_BACK,
    HANDLE_LIMIT,
  ],
  avoid: [
    "Don't give the run more steps. A loop uses up all that it gets, and each costs more than the last.",
    "Don't just cache the result. The tool gets cheaper, and the model goes on asking.",
    "Don't let a tool that sends, charges or writes run without an idempotency key.",
  ],
  related: ["step_limit", "tool_error", "bad_tool_call"],
};
