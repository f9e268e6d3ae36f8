import type { OtlpSpan } from "@/lib/otlp/types";
import { OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import { CUT_AFTER_FIRST_CHUNK, emptyNeedsOutput, partly, STATE_FINISH, uncapitalized, YES } from "../coverage/profile";
import type { SpanFacts } from "../facts";
import { isBrokenOff, missingFinish } from "./clues";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

/** Blank text and usage have no part of their own, and are written under their class's name. */
const NO_ANSWER = /^Microsoft\.Extensions\.AI\.(?:Text|TextReasoning|Usage)Content$/;

function observe(span: OtlpSpan): Observation {
  const seen = observeGenAi(span, span.name === "orchestrate_tools" ? "wrapper" : undefined);
  const output = seen.replies?.find((reply) => reply?.from === OUTPUT_ATTRIBUTE);
  if (!output) return seen;
  // The copy of the finish inside a message turns what it does not know into `stop`.
  output.finish = output.finish?.filter((word) => word !== "stop");
  // One type of part holds both a refusal and a failed response's error. Only the first comes to an end.
  const word = seen.replies?.[0]?.finish?.[0];
  const declined = word === undefined ? Boolean(seen.usage?.output) : word === "stop";
  for (const part of output.turns?.flatMap((turn) => turn.parts) ?? []) {
    if (part.type !== "media") continue;
    if (NO_ANSWER.test(part.name ?? "")) Object.assign(part, { type: "other", name: undefined });
    else if (part.name === "error" && declined) Object.assign(part, { type: "refusal", name: undefined });
    else if (part.name === "error") output.finish = ["error"];
  }
  return seen;
}

export const microsoftAi: Sender = {
  key: "microsoft-ai",
  ownsScope: (name) => name.includes("Microsoft.Extensions.AI"),
  observe,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (isBrokenOff(facts)) ending.cut ??= missingFinish();
  },
  profile: {
    position: 150,
    name: "Microsoft.Extensions.AI",
    basis: "described",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: partly("A refusal is a part of the output, which is off by default.", "Turn `EnableSensitiveData` on."),
      empty_response: emptyNeedsOutput("Turn `EnableSensitiveData` on."),
      stream_cut: CUT_AFTER_FIRST_CHUNK,
    },
    unreported: `Some clients leave \`FinishReason\` unset, as on the Responses API in earlier releases. Upgrade the client, or ${uncapitalized(STATE_FINISH)}`,
    setup: [
      "Add `UseOpenTelemetry()` to the chat client, and the source `Experimental.Microsoft.Extensions.AI` to the tracer provider.",
    ],
  },
};
