import { AI_SDK_REFUSAL, NO_CUT, partly, stateField, YES } from "../coverage/profile";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender } from "./sender";

const TYPE = "mastra.span.type";

/** Mastra follows the conventions, in the AI SDK's finish words. */
export const mastra: Sender = {
  key: "mastra",
  matches: ({ attributes }) => attributes[TYPE] !== undefined && attributes["openinference.span.kind"] === undefined,
  observe(span): Observation {
    const seen = observeGenAi(span);
    // In earlier releases this span is the call itself. In later ones it holds the whole loop.
    if (span.attributes[TYPE] === "model_generation") seen.kind ??= "wrapper";
    return seen;
  },
  correct(ending, facts): void {
    if (facts.provider === "anthropic") ending.filterMeansRefusal = true;
  },
  attributes: { code: [TYPE] },
  profile: {
    position: 95,
    name: "Mastra",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: AI_SDK_REFUSAL,
      empty_response: partly(
        "The output is not on the call's span, so only 0 output tokens shows it.",
        stateField("empty_response", "a reply has neither text nor a tool call"),
      ),
      stream_cut: NO_CUT,
    },
    unreported: "A call that was aborted has no finish and no error. The run still shows as cancelled.",
    setup: ["Add `OtelExporter` from `@mastra/otel-exporter`, with Lastword's address as a custom endpoint."],
  },
};
