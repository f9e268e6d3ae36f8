// Frameworks that keep close to the conventions.
import type { OtlpSpan } from "@/lib/otlp/types";
import { OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import type { SpanFacts } from "../facts";
import { asLabel, asNumber, asText } from "../values";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

export const pydanticAi: Sender = {
  key: "pydantic-ai",
  matches: ({ scope }) => scope.name === "pydantic-ai",
  observe(span: OtlpSpan): Observation {
    const { attributes } = span;
    // Its first versions name no operation on tool spans.
    const seen = observeGenAi(span, attributes["gen_ai.tool.name"] === undefined ? undefined : "tool");
    seen.toolInput ??= attributes.tool_arguments;
    seen.toolOutput ??= attributes.tool_response;
    return seen;
  },
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.provider === "anthropic") ending.filterMeansRefusal = true;
  },
};

export const strands: Sender = {
  key: "strands",
  matches: ({ scope, attributes }) =>
    scope.name.startsWith("strands") || attributes["gen_ai.system"] === "strands-agents",
  observe(span: OtlpSpan): Observation {
    const seen = observeGenAi(span);
    // Strands gives this in milliseconds, though the conventions say seconds.
    seen.firstChunkMs ??= asNumber(span.attributes["gen_ai.server.time_to_first_token"]) || undefined;
    return seen;
  },
};

export const springAi: Sender = {
  key: "spring-ai",
  matches: ({ scope, attributes }) =>
    scope.name.startsWith("org.springframework") || attributes["spring.ai.kind"] !== undefined,
  observe(span: OtlpSpan): Observation {
    const { attributes } = span;
    if (attributes["spring.ai.kind"] !== "tool_call") return observeGenAi(span);
    return {
      kind: "tool",
      tool: { name: asLabel(attributes["spring.ai.tool.definition.name"]) },
      toolInput: attributes["spring.ai.tool.call.arguments"],
      toolOutput: attributes["spring.ai.tool.call.result"],
    };
  },
};

export const microsoftAi: Sender = {
  key: "microsoft-ai",
  matches: ({ scope }) => scope.name.includes("Microsoft.Extensions.AI"),
  observe(span: OtlpSpan): Observation {
    const seen = observeGenAi(span, span.name === "orchestrate_tools" ? "wrapper" : undefined);
    const output = seen.replies?.find((reply) => reply?.from === OUTPUT_ATTRIBUTE);
    if (!output) return seen;
    // The copy of the finish inside a message turns what it does not know into `stop`.
    output.finish = output.finish?.filter((word) => word !== "stop");
    for (const part of output.turns?.flatMap((turn) => turn.parts) ?? []) {
      if (part.type === "media" && part.name === "error") Object.assign(part, { type: "refusal", name: undefined });
    }
    return seen;
  },
};

export const semanticKernel: Sender = {
  key: "semantic-kernel",
  matches: ({ scope }) => scope.name.startsWith("semantic_kernel") || scope.name.startsWith("Microsoft.SemanticKernel"),
  observe(span: OtlpSpan): Observation {
    const seen = observeGenAi(span);
    if (asText(span.attributes["gen_ai.operation.name"])?.includes("streaming")) seen.streaming = true;
    return seen;
  },
};
