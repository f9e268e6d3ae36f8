import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { clientWith, FALL_BACK_ON_5XX } from "../snippets";
import type { CauseGuide } from "../types";

export const OVERLOADED: CauseGuide = {
  title: CAUSE_LABELS.overloaded,
  summary: "The provider had no capacity for this model at that moment.",
  happened: [
    "Your request was fine and within your limits. The provider is shedding load from all its customers, usually on one model and for minutes. It can also happen inside a stream, as an error event after the HTTP 200.",
  ],
  signals: {
    openai: "HTTP 503, with a code such as `server_is_overloaded`. The flex tier sends a 429 when it has no room.",
    anthropic: "HTTP 529 `overloaded_error`, or the same type in an error event of a stream.",
    gemini: "HTTP 503 `UNAVAILABLE`.",
    bedrock: "HTTP 503 `ServiceUnavailableException`, or `ModelNotReadyException` while a model loads.",
  },
  confirm: [
    "It should hit all your operations on that model at once, with no release or rise in traffic of yours to match.",
    "See whether the provider's other models were healthy in those minutes. That tells you whether a fallback within the provider would have worked.",
    "Check the provider's status page, but trust your traces first: short spells are often never posted.",
  ],
  fixes: [
    {
      id: "fall-back",
      title: "Fall back to another model or region while it lasts",
      body: "Someone who is waiting cannot sit out a spell of minutes. Once the SDK's retries are spent, send the request where the capacity is separate. Try your prompts and tools on that model before you need it.",
      notes: {
        bedrock: "A cross-region inference profile does this for you, with the same model.",
        anthropic: "The same models on Bedrock or Vertex AI are another way round.",
      },
      snippet: FALL_BACK_ON_5XX,
    },
    {
      id: "back-off",
      title: "Let background work back off for longer",
      body: "More attempts ride out a brief spike. Beyond that, put the job back on its queue with a delay of minutes.",
      snippet: clientWith({ retries: 6 }),
    },
    {
      id: "reserve-capacity",
      title: "If it comes back every day, pay for capacity or move the work",
      body: "Priority tiers and provisioned throughput are served first, and discounted tiers and preview models last. Move whatever can wait to the batch API.",
    },
  ],
  avoid: [
    "Don't ask for a higher rate limit. Yours was not reached.",
    "Don't release the whole backlog at the first success. A sudden ramp gets you rate limited next.",
  ],
  related: ["rate_limit", "server_error"],
};
