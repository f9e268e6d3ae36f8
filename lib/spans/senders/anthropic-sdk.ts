import type { OtlpSpan } from "@/lib/otlp/types";
import type { SpanFacts } from "../facts";
import { abortedStream, isUnfinishedStream, missingFinish } from "./clues";
import { finishReply, observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

const STOP_REASON = "anthropic.message.stop_reason";

/** The spans that Anthropic's client writes by itself, often inside another library's. */
export const anthropicSdk: Sender = {
  key: "anthropic-sdk",
  matches: ({ scope }) => scope.name.startsWith("com.anthropic.sdk"),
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
};
