import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { clientWith } from "../snippets";
import type { CauseGuide } from "../types";

export const CANCELLED: CauseGuide = {
  title: CAUSE_LABELS.cancelled,
  summary: "Your side stopped the request before it finished.",
  happened: [
    "Usually a user pressed Stop, sent another message or closed the tab. That is no fault, so cancelled calls do not count towards the error rate. They matter when there are suddenly more of them, or when no user was there to cancel.",
  ],
  confirm: [
    "Sort by duration. People cancel at all sorts of times, while a timer cancels at the same one. That is a timeout under another name.",
    "Cancelled within milliseconds means that the signal was already aborted, or that the interface sent the request twice and dropped the first.",
    "If users give up before any text arrives, look at the time to first token. If they stop it half-way, the answers are too long or beside the point.",
  ],
  fixes: [
    {
      id: "pass-signal",
      title: "Make sure that the call stops when its user does",
      body: "Tie the model call to the incoming request, so that you stop reading an answer nobody will see and the agent takes no further steps.",
      snippet: { typescript: (sdk) => sdk.cancellable, python: (sdk) => sdk.cancellable },
    },
    {
      id: "name-deadlines",
      title: "If a timer cancels, make it a real timeout",
      body: "A deadline built from `setTimeout` and `abort()` looks like a user leaving, and so hides from your error rate. Use the client's own timeout, and give each request a fresh `AbortController`.",
      snippet: clientWith({ retries: 1, timeoutSeconds: 60 }),
    },
    {
      id: "answer-sooner",
      title: "If users tire of waiting, show something sooner",
      body: "Stream the answer, say which tool is running, and lower the reasoning effort for simple questions.",
    },
  ],
  avoid: [
    "Don't retry a cancelled call. Check that your catch-all retry lets an abort through.",
    "Don't leave a tool call without a result in the saved history. The next turn will be rejected for it.",
  ],
  related: ["timeout", "stream_incomplete"],
};
