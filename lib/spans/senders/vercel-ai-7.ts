import type { OtlpSpan } from "@/lib/otlp/types";
import { AI_SDK_REFUSAL, emptyNeedsOutput, MIDDLEWARE, partly, uncapitalized, YES } from "../coverage/profile";
import type { SpanFacts } from "../facts";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

/** AI SDK 7 with `@ai-sdk/otel`, which follows the current conventions in the SDK's own finish words. */
export const vercelAi7: Sender = {
  key: "vercel-ai-7",
  ownsScope: (name) => name === "gen_ai",
  observe(span: OtlpSpan): Observation {
    const seen = observeGenAi(span);
    // Every generateText is wrapped in an invoke_agent span, whether or not there is an agent.
    if (seen.kind === "agent" && span.attributes["gen_ai.agent.name"] === undefined) seen.kind = "wrapper";
    return seen;
  },
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.provider === "anthropic") ending.filterMeansRefusal = true;
  },
  profile: {
    position: 90,
    name: "Vercel AI SDK 7",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: partly(
        "With inputs and outputs off, errors lose their status and message, a blocked prompt's too.",
        `Record outputs, or ${uncapitalized(MIDDLEWARE)}`,
      ),
      refusal: AI_SDK_REFUSAL,
      empty_response: emptyNeedsOutput("Leave `recordOutputs` on."),
      stream_cut: partly("A reset connection is an error of no known kind.", MIDDLEWARE),
    },
    unreported: `An aborted stream leaves a span with no finish. ${MIDDLEWARE}`,
    setup: ["Call `registerTelemetry` with `OpenTelemetry` from `@ai-sdk/otel`."],
  },
};
