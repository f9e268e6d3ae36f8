import { asNumber } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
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
  matches: ({ scope, attributes }) =>
    scope.name.startsWith("strands") ||
    (attributes["gen_ai.system"] ?? attributes["gen_ai.provider.name"]) === "strands-agents",
  observe,
  correct(ending: SenderEnding): void {
    // A stream starts out as `end_turn`, and most adapters give that word to any ending they do not know.
    ending.trust = "default";
  },
};
