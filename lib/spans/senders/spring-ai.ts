import { asLabel, asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { observeGenAi, withoutZeroUsage } from "./gen-ai";
import type { Observation, Sender } from "./sender";

/** Micrometer's value for a tag that has none. */
const NO_VALUE = "none";

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  if (attributes["spring.ai.kind"] === "tool_call") {
    return {
      kind: "tool",
      tool: {
        name: asLabel(attributes["spring.ai.tool.definition.name"]),
        id: asText(attributes["spring.ai.tool.call.id"]),
      },
      toolInput: attributes["spring.ai.tool.call.arguments"],
      toolOutput: attributes["spring.ai.tool.call.result"],
    };
  }
  const seen = withoutZeroUsage(observeGenAi(span));
  if (seen.model === NO_VALUE) seen.model = attributes["gen_ai.response.model"];
  if (seen.model === NO_VALUE) seen.model = undefined;
  return seen;
}

export const springAi: Sender = {
  key: "spring-ai",
  matches: ({ scope, attributes }) =>
    scope.name.startsWith("org.springframework") || attributes["spring.ai.kind"] !== undefined,
  observe,
};
