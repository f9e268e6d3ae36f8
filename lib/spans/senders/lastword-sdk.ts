import { YES } from "../coverage/profile";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender } from "./sender";

/** The value of `lastword.client` on a call that our middleware saw inside the Vercel AI SDK. */
export const AI_SDK_MIDDLEWARE = "ai-sdk";

/** Our own SDK: the standard attributes, with the ending stated as `lastword.*` fields. */
export const lastwordSdk: Sender = {
  key: "lastword-sdk",
  ownsScope: (name) => name === "lastword-sdk",
  observe(span): Observation {
    const seen = observeGenAi(span);
    if (span.attributes["lastword.client"] === AI_SDK_MIDDLEWARE) seen.variant = AI_SDK_MIDDLEWARE;
    return seen;
  },
  profile: {
    position: 10,
    name: "Lastword SDK",
    basis: "recorded",
    chips: { truncated: YES, blocked: YES, refusal: YES, empty_response: YES, stream_cut: YES },
    unreported: "The provider's reply held no finish word. Check whether a gateway on the way removes it.",
    setup: ["Wrap the provider's client. The SDK states every outcome field and sends no content."],
  },
};
