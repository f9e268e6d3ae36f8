import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { clientWith, REQUIRE_FINISH } from "../snippets";
import type { CauseGuide } from "../types";

export const TIMEOUT: CauseGuide = {
  title: CAUSE_LABELS.timeout,
  summary: "A deadline passed before the answer arrived: yours, a gateway's or the provider's.",
  happened: [
    "A call takes about as long as its answer is long, reasoning included, and one that is not streamed sends nothing until it is done. A deadline that suits a typical answer therefore kills the long ones. The provider may still finish the work and bill for it.",
  ],
  signals: {
    openai:
      "`APIConnectionTimeoutError` in TypeScript and `APITimeoutError` in Python, with no status. A 408, 504 or 524 came from a server.",
    anthropic:
      "`APIConnectionTimeoutError` in TypeScript and `APITimeoutError` in Python, or HTTP 504 `timeout_error`.",
    gemini: "HTTP 504 `DEADLINE_EXCEEDED`, or an abort when `httpOptions.timeout` passes.",
    bedrock: "`ModelTimeoutException`, or botocore's `ReadTimeoutError`, which comes after 60 seconds by default.",
  },
  confirm: [
    "The duration of the failed calls is the deadline. Search your settings for that number, or for a third of it if the SDK tried three times inside one span.",
    "Compare it with the slowest calls that succeeded. If those come close, the deadline is too tight. If they are far quicker, these calls hung.",
    "An HTTP status means that a server gave up, and a longer timeout in your client will not help.",
    "If the span is an agent or one of its steps, the deadline was on the run. Calls that it stopped show as cancelled.",
  ],
  fixes: [
    {
      id: "set-deadline",
      title: "Set the timeout from your slowest good calls",
      body: "Allow about twice the slowest normal call of this operation. The timeout applies to each attempt, so the caller must be willing to wait for all of them.",
      notes: {
        gemini: "The timeout is in milliseconds, in Python too.",
        bedrock: "In Node over HTTP/1.1, `requestTimeout` only logs a warning unless `throwOnRequestTimeout` is set.",
        ai_sdk: "The timeout is in milliseconds, and covers the retries too.",
        langgraph: "The timeout is in seconds in Python, and in milliseconds in TypeScript.",
      },
      snippet: clientWith({ retries: 1, timeoutSeconds: 120 }),
    },
    {
      id: "run-deadline",
      title: "If a whole run timed out, allow for all its steps",
      body: "Open a trace and see where the time went. If one call or tool hung, give it a shorter timeout of its own, so that the run can retry it. If every step took its usual time, raise the run's deadline or let it take fewer steps.",
    },
    {
      id: "stream",
      title: "Stream long answers, even if nobody watches them arrive",
      body: "Bytes on the wire keep proxies and load balancers from closing the connection as idle. You then have to check that the stream finished.",
      snippet: REQUIRE_FINISH,
    },
    {
      id: "less-work",
      title: "Make the call shorter, or take it out of the request",
      body: "Lower the reasoning effort or ask for a shorter answer. Work that takes minutes belongs in a queue or the provider's batch API, where no connection has to stay open.",
    },
  ],
  avoid: [
    "Don't retry a long answer under the same deadline. It will time out again, and you may pay for both.",
    "Don't remove the timeout. A hung call then holds a worker for as long as the socket lives.",
  ],
  related: ["stream_incomplete", "network", "cancelled"],
};
