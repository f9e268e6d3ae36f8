import { asCount, asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { emptyNeedsOutput, NO_CUT, REFUSAL_WORD_ONLY, STATE_FINISH, YES } from "../coverage/profile";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender } from "./sender";

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  const seen = observeGenAi(span);
  if (!seen.usage) return seen;
  if (asText(attributes["gen_ai.operation.name"])?.includes("streaming")) seen.streaming = true;
  // Earlier releases had names of their own for these.
  seen.usage.input ??= asCount(attributes["gen_ai.response.prompt_tokens"]);
  seen.usage.output ??= asCount(attributes["gen_ai.response.completion_tokens"]);
  seen.maxTokens ??= asCount(attributes["gen_ai.request.max_token"]);
  return seen;
}

export const semanticKernel: Sender = {
  key: "semantic-kernel",
  ownsScope: (name) => name.startsWith("semantic_kernel") || name.startsWith("Microsoft.SemanticKernel"),
  observe,
  profile: {
    position: 160,
    name: "Semantic Kernel",
    basis: "described",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: REFUSAL_WORD_ONLY,
      empty_response: emptyNeedsOutput(
        "Set `SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS_SENSITIVE=true`. In Python, export logs too.",
      ),
      stream_cut: NO_CUT,
    },
    unreported: `Some connectors pass on no finish reason. ${STATE_FINISH}`,
    setup: [
      "Set `SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS=true`.",
      "In .NET, add the source `Microsoft.SemanticKernel*` to the tracer provider.",
    ],
  },
};
