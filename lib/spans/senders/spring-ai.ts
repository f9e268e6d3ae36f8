import { asLabel, asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { NO_CUT, partly, REFUSAL_WORD_ONLY, STATE_FINISH, stateField, YES } from "../coverage/profile";
import { observeGenAi, withoutZeroUsage } from "./gen-ai";
import type { Observation, Sender } from "./sender";

/** Micrometer's value for a tag that has none. */
const NO_VALUE = "none";

const STATUS_ERROR = 2;
const CAUSE = /^Caused by: (.{1,4000})/m;

/** Gemini's errors come inside a bare one, and a stream that its caller closed inside Anthropic's network error. */
function wrappedError({ events, statusCode }: OtlpSpan): Observation["error"] {
  const thrown =
    statusCode === STATUS_ERROR ? events.findLast(({ name }) => name === "exception")?.attributes : undefined;
  const message = CAUSE.exec(asText(thrown?.["exception.stacktrace"]) ?? "")?.[1];
  const isWrapped =
    thrown?.["exception.type"] === "java.lang.RuntimeException" || message?.endsWith("IOException: closed");
  return message && isWrapped ? { from: "exception", names: [], message } : undefined;
}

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
  // A stream that fails as it starts has no call's span, and the run shows only here.
  if (attributes["spring.ai.kind"] === "chat_client" && span.statusCode === STATUS_ERROR) return { kind: "agent" };
  const seen = withoutZeroUsage(observeGenAi(span));
  if (seen.kind === "call") seen.error = wrappedError(span);
  if (seen.model === NO_VALUE) seen.model = attributes["gen_ai.response.model"];
  if (seen.model === NO_VALUE) seen.model = undefined;
  return seen;
}

export const springAi: Sender = {
  key: "spring-ai",
  ownsScope: (name) => name.startsWith("org.springframework"),
  matches: ({ attributes }) => attributes["spring.ai.kind"] !== undefined,
  observe,
  attributes: {
    name: ["spring.ai.tool.definition.name", "spring.ai.advisor.name"],
    code: ["spring.ai.kind"],
  },
  profile: {
    position: 140,
    name: "Spring AI",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: REFUSAL_WORD_ONLY,
      empty_response: partly(
        "The output is not on the span, so only 0 output tokens shows it.",
        stateField("empty_response", "a reply has neither text nor a tool call"),
      ),
      stream_cut: NO_CUT,
    },
    unreported: `The model's client passed on no finish reason, or the stream was cut or cancelled. ${STATE_FINISH}`,
    setup: ["Export Micrometer tracing over OTLP, and set `management.tracing.sampling.probability` to 1.0."],
  },
};
