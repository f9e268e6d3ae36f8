import { asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import {
  emptyNeedsOutput,
  no,
  partly,
  STATE_CUT,
  STATE_REFUSAL,
  sdkOr,
  stateField,
  USE_SDK,
  YES,
} from "../coverage/profile";
import type { SpanFacts } from "../facts";
import { frameworkOfScope } from "../library";
import { promptBlock } from "../messages/reply";
import { observeGenAi, withoutZeroUsage } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

const RESPONSES_INVENTED = "On the Responses API the library makes the finish up, so it reads as a normal stop.";
const RESPONSES_STATUS = "On the Responses API the finish is only `incomplete`, with no reason.";
const LEFT_OR_CUT = "A stream that broke off cleanly has no finish, just like one that the application left.";

/** These give a stream that had no finish the word `error`, also where the caller left it. */
function dropMadeUpError(ending: SenderEnding, { streaming, finish }: SpanFacts): void {
  if (streaming && finish?.every((word) => word === "error")) ending.finish = undefined;
}

/** Any span that follows the conventions and comes from no library with a reader of its own. */
export const otel: Sender = {
  key: "otel",
  ownsScope: () => true,
  observe(span: OtlpSpan): Observation {
    const seen = observeGenAi(span);
    if (span.scope.name.startsWith("io.opentelemetry.openai-java")) seen.variant = "java-openai";
    return seen;
  },
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.variant === "java-openai") dropMadeUpError(ending, facts);
  },
  profile: {
    position: 190,
    name: "OpenTelemetry GenAI conventions",
    basis: "described",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: partly(
        "The conventions have no word for it. A finish word or an output part named `refusal` shows.",
        STATE_REFUSAL,
      ),
      empty_response: emptyNeedsOutput("Record `gen_ai.output.messages`."),
      stream_cut: partly(
        "It needs an empty list of finish reasons, or a failed connection after the first chunk.",
        STATE_CUT,
      ),
    },
    unreported:
      "Set `gen_ai.response.finish_reasons` to the provider's own word, or state `lastword.finish_normalized`.",
    setup: [
      "Give each call's span `gen_ai.operation.name`, `gen_ai.request.model` and `gen_ai.response.finish_reasons`.",
    ],
  },
};

/** OpenTelemetry's own instrumentation of the `openai` package for Node. */
export const otelOpenAi: Sender = {
  key: "otel-openai",
  ownsScope: (name) => name === "@opentelemetry/instrumentation-openai",
  observe: (span) => observeGenAi(span),
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (!facts.responsesApi) return;
    // On the Responses API the finish is made up from the last item. Without usage, the response never completed.
    ending.trust = "default";
    if (!facts.usage && facts.finish?.[0] === "stop") ending.finish = undefined;
  },
  profile: {
    position: 20,
    name: "OpenTelemetry OpenAI instrumentation (Node)",
    basis: "recorded",
    chips: {
      truncated: partly(RESPONSES_INVENTED, USE_SDK),
      blocked: partly(RESPONSES_INVENTED, USE_SDK),
      refusal: no("The output never reaches the span, and OpenAI gives a refusal the finish word `stop`.", USE_SDK),
      empty_response: partly("The output never reaches the span, so only 0 output tokens shows it.", USE_SDK),
      stream_cut: partly(
        "Seen on Chat Completions only, where a stream that its caller left looks the same. A reset connection exports no span at all.",
        USE_SDK,
      ),
    },
    unreported: `Responses streams that do not complete carry no finish. ${USE_SDK}`,
    setup: [
      "Register `OpenAIInstrumentation` from `@opentelemetry/instrumentation-openai` before the `openai` package loads.",
      "Up to 0.22 it patches only `openai` 4.19 to 6.",
      "Ask streams for usage with `stream_options: { include_usage: true }`.",
    ],
  },
};

const PYTHON_SCOPES = /^opentelemetry\.(?:instrumentation\.(?:openai_v2|google_genai|botocore)|util\.genai)/;

function observePython(span: OtlpSpan): Observation {
  const seen = withoutZeroUsage(observeGenAi(span));
  seen.library = frameworkOfScope(span.scope);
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
  ownsScope: (name) => PYTHON_SCOPES.test(name),
  observe: observePython,
  profile: {
    position: 180,
    name: "Earlier OpenTelemetry instrumentations (Python)",
    basis: "described",
    chips: {
      truncated: partly(
        `${RESPONSES_STATUS} It shows when the output reaches the limit.`,
        "Set `max_output_tokens` on each request.",
      ),
      blocked: partly(RESPONSES_STATUS, sdkOr(stateField("blocked", "`incomplete_details` names `content_filter`"))),
      refusal: no("A refusal is recorded as plain text.", sdkOr(STATE_REFUSAL)),
      empty_response: emptyNeedsOutput("Set `OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT`."),
      stream_cut: partly(
        "A stream with no finish is written as `error`, which shows as Finish error.",
        sdkOr(STATE_CUT),
      ),
    },
    unreported: "By default a stream's finish is only in a log record. Export logs to Lastword as well as traces.",
    setup: [
      "These are `opentelemetry-instrumentation-openai-v2`, `-google-genai` and `-botocore`.",
      "The first does not load with `openai` 3: use `opentelemetry-instrumentation-genai-openai`. The second needs `google-genai` 2.",
      "Export logs as well as traces, or set `OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental`.",
    ],
  },
};

/** The packages `opentelemetry-instrumentation-genai-<library>`, which succeed those above. */
export const otelPythonGenAi: Sender = {
  key: "otel-python-genai",
  ownsScope: (name) => name.startsWith("opentelemetry.instrumentation.genai."),
  observe: observePython,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (!facts.streaming || (facts.error && !facts.error.phrases?.includes("aborted"))) return;
    if (facts.provider === "openai" || facts.provider === "bedrock") dropMadeUpError(ending, facts);
    if (ending.finish?.length) return;
    // A stream that the caller left looks just like one that broke off, and its output is only what had been read.
    ending.cut = undefined;
    ending.output = undefined;
  },
  profile: {
    position: 170,
    name: "OpenTelemetry GenAI instrumentations (Python)",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: partly(
        "Anthropic's refusals show. OpenAI's are recorded as plain text and a normal stop.",
        sdkOr(STATE_REFUSAL),
      ),
      empty_response: emptyNeedsOutput("Set `OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY`."),
      stream_cut: partly(`A failed connection shows. ${LEFT_OR_CUT}`, sdkOr(STATE_CUT)),
    },
    unreported: `${LEFT_OR_CUT} Read each stream to its end.`,
    setup: [
      "Install `opentelemetry-instrumentation-genai-openai`, or its sibling `-anthropic`, `-bedrock` or `-langchain`.",
      "Start the application with `opentelemetry-instrument`. Finishes are on the span, so no logs are needed.",
    ],
  },
};
