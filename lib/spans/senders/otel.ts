import type { SpanFacts } from "../facts";
import { observeGenAi } from "./gen-ai";
import type { Sender, SenderEnding } from "./sender";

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

export const otelPython: Sender = {
  key: "otel-python",
  matches: ({ scope }) => /^opentelemetry\.instrumentation\.(?:openai_v2|google_genai|botocore)/.test(scope.name),
  observe: (span) => observeGenAi(span),
};
