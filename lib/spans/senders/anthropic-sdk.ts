import type { OtlpSpan } from "@/lib/otlp/types";
import { no, partly, USE_SDK, YES } from "../coverage/profile";
import type { SpanFacts } from "../facts";
import { abortedStream, isUnfinishedStream, missingFinish } from "./clues";
import { finishReply, observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

const STOP_REASON = "anthropic.message.stop_reason";

/** The spans that Anthropic's client writes by itself, often inside another library's. */
export const anthropicSdk: Sender = {
  key: "anthropic-sdk",
  ownsScope: (name) => name.startsWith("com.anthropic.sdk"),
  observe(span: OtlpSpan): Observation {
    const seen = observeGenAi(span);
    seen.replies?.unshift(finishReply(span.attributes, STOP_REASON));
    return seen;
  },
  correct(ending: SenderEnding, facts: SpanFacts): void {
    ending.trust = "native";
    if (!isUnfinishedStream(facts)) return;
    if (!facts.error) {
      ending.aborted = abortedStream(STOP_REASON);
    } else if (facts.error.afterSuccess) {
      ending.cut = missingFinish(STOP_REASON);
      // This is the client's word for a stream that just ended, not an error from the server.
      if (facts.error.codes?.[0] === "api_error") ending.error = { afterSuccess: true };
    }
  },
  attributes: {
    code: ["anthropic.message.stop_reason"],
  },
  profile: {
    position: 50,
    name: "Anthropic SDK",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: no(
        "Anthropic blocks with an HTTP 400, and these spans hold no message to tell it from other 400s.",
        USE_SDK,
      ),
      refusal: YES,
      empty_response: partly(
        "Anthropic counts a few tokens for an empty answer, and output is off by default.",
        USE_SDK,
      ),
      stream_cut: YES,
    },
    unreported: `The span was ended before a stop reason came, as when a request is aborted. ${USE_SDK}`,
    setup: ["From version 0.134.0 the client traces itself once a tracer provider is registered."],
  },
};
