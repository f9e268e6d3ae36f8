import { asNumber } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { no, partly, REFUSAL_WORD_ONLY, STATE_CUT, sdkOr, stateField, YES } from "../coverage/profile";
import { observeGenAi, withoutZeroUsage } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

function observe(span: OtlpSpan): Observation {
  const seen = withoutZeroUsage(observeGenAi(span));
  if (seen.kind === "tool") {
    seen.toolInput ??= span.events.find(({ name }) => name === "gen_ai.tool.message")?.attributes.content;
    seen.toolOutput ??= span.events.find(({ name }) => name === "gen_ai.choice")?.attributes.message;
  }
  // Strands gives this in milliseconds, though the conventions say seconds.
  seen.firstChunkMs ??= asNumber(span.attributes["gen_ai.server.time_to_first_token"]) || undefined;
  return seen;
}

export const strands: Sender = {
  key: "strands",
  ownsScope: (name) => name.startsWith("strands"),
  matches: ({ attributes }) => (attributes["gen_ai.system"] ?? attributes["gen_ai.provider.name"]) === "strands-agents",
  observe,
  correct(ending: SenderEnding): void {
    // A stream starts out as `end_turn`, and most adapters give that word to any ending they do not know.
    ending.trust = "default";
  },
  profile: {
    position: 130,
    name: "Strands Agents",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: partly(
        "Seen on Bedrock and OpenAI. Earlier releases write OpenAI's and Gemini's blocks as `end_turn`.",
        sdkOr(stateField("blocked", "the provider filters an answer")),
      ),
      refusal: REFUSAL_WORD_ONLY,
      empty_response: YES,
      stream_cut: no("A stream that ends early is written as `end_turn`.", sdkOr(STATE_CUT)),
    },
    unreported: "The finish is only in a span event. Make sure that no processor on the way drops span events.",
    setup: [
      "Start the application with `opentelemetry-instrument`, or call `StrandsTelemetry().setup_otlp_exporter()`.",
    ],
  },
};
