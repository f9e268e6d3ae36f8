import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { RESUME_PAUSED_TURN } from "../snippets";
import type { CauseGuide } from "../types";

export const TURN_INCOMPLETE: CauseGuide = {
  title: CAUSE_LABELS.turn_incomplete,
  summary: "The provider handed the turn back before the model was done, for a reason other than the output limit.",
  happened: [
    "Most often this is a pause. The provider was running its own tools for the model, such as web search, reached the most that it does in one request, and returned the work so far. Nothing is wrong, provided that you send it back.",
    "The other kind is a response that is called incomplete or cancelled with no more said. Some instrumentation keeps that status and drops the reason, which may have been the output limit or a filter.",
  ],
  signals: {
    anthropic: "`stop_reason` is `pause_turn`. The content often ends in a server tool call that has no result yet.",
    openai_responses: "`status` is `incomplete` or `cancelled`. `incomplete_details.reason` says why.",
    openai: "Compatible servers send words such as `abort` or `repetition` as the `finish_reason`.",
  },
  confirm: [
    "If the raw finish is `pause_turn`, look for a later call in the same trace. If that one ended normally, the turn was resumed and there is nothing to fix.",
    "If it is a bare `incomplete`, compare output tokens with the limit. Equal numbers mean that it was truncated.",
  ],
  fixes: [
    {
      id: "resume",
      title: "Resume a paused turn by sending it back with no new user message",
      body: "Append the assistant's content exactly as it came and call again with the same tools. The model picks up where it stopped. A turn can pause more than once, so loop, with a cap.",
      snippet: RESUME_PAUSED_TURN,
    },
    {
      id: "read-reason",
      title: "For a bare incomplete, record the provider's reason",
      body: "The response has the reason even when the span does not. Put it on your own span until you know which fix applies.",
      snippet: {
        api: "openai_responses",
        typescript: (sdk) => code`
        const reply = ${sdk.ask()};
        if (reply.status !== "completed") {
          span.setAttribute("app.incomplete_reason", ${sdk.reply.finish} ?? "none");
          throw new Error("The response is not complete");
        }`,
        python: (sdk) => code`
        reply = ${sdk.ask()}
        if reply.status != "completed":
            reason = ${sdk.reply.finish}
            span.set_attribute("app.incomplete_reason", reason or "none")
            raise RuntimeError("The response is not complete")`,
      },
    },
    {
      id: "narrow-task",
      title: "If most turns pause, give the model less to do in one",
      body: "Every resume sends the growing transcript again. Ask a narrower question, or cap the server tool with `max_uses`.",
    },
  ],
  avoid: [
    'Don\'t add a user message saying "please continue". The model reads it as a new request in the middle of its own unfinished turn.',
    "Don't show the paused text as the answer. It is usually the model saying what it is about to look up.",
  ],
  related: ["pause_abandoned", "output_truncated"],
};
