import { asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import type { SpanFacts } from "../facts";
import { promptBlock } from "../messages/reply";
import { observeGenAi, withoutZeroUsage } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

/** Any span that follows the conventions and comes from no library with a reader of its own. */
export const otel: Sender = { key: "otel", matches: () => true, observe: (span) => observeGenAi(span) };

/** OpenTelemetry's own instrumentation of the `openai` package for Node. */
export const otelOpenAi: Sender = {
  key: "otel-openai",
  matches: ({ scope }) => scope.name === "@opentelemetry/instrumentation-openai",
  observe: (span) => observeGenAi(span),
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (!facts.responsesApi) return;
    // On the Responses API the finish is made up from the last item. Without usage, the response never completed.
    ending.trust = "default";
    if (!facts.usage && facts.finish?.[0] === "stop") ending.finish = undefined;
  },
};

const PYTHON_SCOPES = /^opentelemetry\.(?:instrumentation\.(?:openai_v2|google_genai|botocore)|util\.genai)/;

function observePython(span: OtlpSpan): Observation {
  const seen = withoutZeroUsage(observeGenAi(span));
  // For Google's client, only the method's name tells a stream, and only the error type a blocked prompt.
  const method = asText(span.attributes["code.function.name"]);
  if (!method?.startsWith("google.genai.")) return seen;
  seen.streaming ??= method.endsWith("_stream");
  const reason = /^BLOCKED_(\w+)$/.exec(asText(span.attributes["error.type"]) ?? "")?.[1];
  if (reason) seen.replies?.unshift(promptBlock("error.type", { blockReason: reason }));
  return seen;
}

export const otelPython: Sender = {
  key: "otel-python",
  matches: ({ scope }) => PYTHON_SCOPES.test(scope.name),
  observe: observePython,
};

/** The packages `opentelemetry-instrumentation-genai-<library>`, which succeed those above. */
export const otelPythonGenAi: Sender = {
  key: "otel-python-genai",
  matches: ({ scope }) => scope.name.startsWith("opentelemetry.instrumentation.genai."),
  observe: observePython,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (!facts.streaming || facts.error) return;
    // With content recorded, an OpenAI stream that had no finish is given `error`.
    if (facts.provider === "openai" && facts.finish?.every((word) => word === "error")) ending.finish = undefined;
    if (ending.finish?.length) return;
    // A stream that the caller left looks just like one that broke off, and its output is only what had been read.
    ending.cut = undefined;
    ending.output = undefined;
  },
};
