import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { clientWith, FALL_BACK_ON_5XX, LOG_FAILURE } from "../snippets";
import type { CauseGuide } from "../types";

export const SERVER_ERROR: CauseGuide = {
  title: CAUSE_LABELS.server_error,
  summary: "The provider, or a gateway in front of it, failed on its own side.",
  happened: [
    "A thin scatter of these is normal at any provider, and a retry clears them. Two patterns are not: a burst, which is an outage, and one request that fails every time, which has found a bug.",
  ],
  signals: {
    openai: "HTTP 500 or 502 `InternalServerError`, or an error event inside a stream.",
    openai_responses: "HTTP 500 or 502, or `status` `failed` with code `server_error`.",
    anthropic: "HTTP 500 `api_error`, or an error event inside a stream.",
    gemini: "HTTP 500 `INTERNAL`.",
    bedrock: "HTTP 500 `InternalServerException`, or 424 `ModelErrorException`.",
  },
  confirm: [
    "If every attempt in a trace fails while other traces succeed, something in that request sets it off.",
    "If you use a gateway, read its logs for the same moment. A 502 is often its own, and some gateways turn any error that they don't know into a 500.",
  ],
  fixes: [
    {
      id: "retry",
      title: "Retry a few times with backoff",
      body: "Repeat the one model call, not the agent's whole run, so that tools which have already acted do not act twice. An error inside a stream is yours to retry: the SDK will not.",
      snippet: clientWith({ retries: 3 }),
    },
    {
      id: "fall-back",
      title: "In an outage, send traffic to another model",
      body: "If the failures go on for more than a minute or two, switch by configuration, so that each request does not first wait through its retries.",
      snippet: FALL_BACK_ON_5XX,
    },
    {
      id: "report",
      title: "If one request always fails, shrink it and report it",
      body: "Remove attachments, tools and the response schema one at a time. A damaged image, a very deep schema or a prompt near the size of the window is the usual trigger. Support will want the time and the request id.",
      snippet: LOG_FAILURE,
    },
  ],
  avoid: [
    "Don't roll back your own release before checking that the errors began with it.",
    "Don't retry without a cap. A request that always fails will circle in your queue for ever.",
  ],
  related: ["overloaded", "finish_error", "timeout"],
};
