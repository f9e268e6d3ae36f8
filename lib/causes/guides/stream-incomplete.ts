import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { REQUIRE_FINISH } from "../snippets";
import type { CauseGuide } from "../types";

export const STREAM_INCOMPLETE: CauseGuide = {
  title: CAUSE_LABELS.stream_incomplete,
  summary: "The stream ended before the provider said that the answer was finished.",
  happened: [
    "A stream sends its HTTP 200 before the first token, and says how it ended in one of its last events. That event never came. Something closed the connection early: the provider, a proxy on the way, or your own process.",
    "When the connection closes cleanly, a loop over the chunks just ends, exactly as it does after a whole answer.",
  ],
  signals: {
    openai: "No chunk had a `finish_reason`.",
    openai_responses: "None of `response.completed`, `response.incomplete` and `response.failed` arrived.",
    anthropic: "No `message_delta` with a `stop_reason` arrived, and no `message_stop`.",
    gemini: "No chunk had a `finishReason`.",
    bedrock: "No `messageStop` event arrived.",
  },
  confirm: [
    "Sort the examples by duration. If they bunch at a round figure such as 30 or 60 seconds, a timeout on the path is cutting them.",
    "If they come in bursts at the times of your releases, processes are being stopped in mid-answer.",
    "If they are short and scattered over a chat interface, users may be pressing Stop. Many instrumentation libraries cannot tell that from a cut.",
  ],
  fixes: [
    {
      id: "require-finish",
      title: "Count a stream as complete only when its finish signal arrives",
      body: "Track the finish as you read, and raise an error if the loop ends without one. A cut is worth one retry from the start. Replace what the user has seen, because the new answer will not continue the old.",
      snippet: REQUIRE_FINISH,
    },
    {
      id: "idle-timeouts",
      title: "Raise the idle timeout of every proxy between you and the provider",
      body: "A model can be silent for a minute or more while it reasons. Both nginx's `proxy_read_timeout` and an AWS load balancer's idle timeout default to 60 seconds. Check your model gateway and your platform's longest allowed request too, and turn off response buffering on this route.",
    },
    {
      id: "drain",
      title: "Let open streams finish before a process stops",
      body: "On `SIGTERM`, stop taking requests and wait for those in flight. Make the grace period longer than your slowest answer. In Kubernetes that is `terminationGracePeriodSeconds`, which is 30 unless you set it.",
    },
  ],
  avoid: [
    "Don't run a tool call from a cut stream. Its arguments arrive in pieces, and the last piece may be missing.",
    "Don't save the partial text as the assistant's turn without marking it as interrupted.",
    "Don't count on the SDK's retries. They end once the response has begun.",
  ],
  related: ["network", "timeout", "cancelled"],
};
