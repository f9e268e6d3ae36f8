import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { RESUME_PAUSED_TURN } from "../snippets";
import type { CauseGuide } from "../types";

export const PAUSE_ABANDONED: CauseGuide = {
  title: CAUSE_LABELS.pause_abandoned,
  summary: "The provider paused a long turn, and your application took the pause for the end.",
  happened: [
    "While the provider runs its own tools, such as web search, it may hand the turn back unfinished and wait for you to return it. No call followed this one. You paid for the searches, and the user got the model's working notes without its conclusion.",
    "It strikes the hardest questions, which need the most searches, and so seldom shows up in tests.",
  ],
  signals: { anthropic: "`stop_reason` is `pause_turn`, on the last call of the run." },
  confirm: [
    "Open an example. The last call is paused, and its parent span ends soon after without an error.",
    "If it is the only call, your loop has no branch for a pause. If it is the last of several pauses, you reached a cap and said nothing.",
    "If you resume in a later job under another trace, nothing was lost. Carry the trace context across, and it will no longer be reported.",
  ],
  fixes: [
    {
      id: "resume",
      title: "Send the paused turn back, with no new user message, until it ends",
      body: "Keep all its content blocks, the server tool calls and their results too, and offer the same tools. When you reach your cap, fail or tell the user that the work is unfinished.",
      snippet: RESUME_PAUSED_TURN,
    },
    {
      id: "handle-every-reason",
      title: "Make an unfamiliar stop reason an error",
      body: "The underlying bug is a loop that treats whatever is not a tool call as an answer. List the reasons that mean done and reject the rest, so that the next new one cannot slip by.",
      snippet: {
        api: "anthropic",
        typescript: (sdk) => code`
        const reply = ${sdk.ask({ tools: true })};
        // After the branches for tool_use and pause_turn:
        if (reply.stop_reason !== "end_turn" && reply.stop_reason !== "stop_sequence") {
          throw new Error("Not an answer: " + reply.stop_reason);
        }`,
        python: (sdk) => code`
        reply = ${sdk.ask({ tools: true })}
        # After the branches for tool_use and pause_turn:
        if reply.stop_reason not in ("end_turn", "stop_sequence"):
            raise RuntimeError(f"Not an answer: {reply.stop_reason}")`,
      },
    },
    {
      id: "native-reason",
      title: "Behind a framework or gateway, read the provider's own stop reason",
      body: "Some of them translate `pause_turn` into `stop` or `length`, and your code never sees the pause. Look for the raw or native finish reason beside the unified one.",
    },
  ],
  avoid: [
    "Don't add \"please continue\". A user message in the middle of the model's own turn confuses the transcript.",
    "Don't start again from the original question. It repeats the searches, and will probably pause at the same place.",
  ],
  related: ["turn_incomplete", "tool_call_dropped"],
};
