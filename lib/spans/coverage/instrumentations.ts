import { emptyNeedsOutput, no, partly, type SenderProfile, USE_SDK, uncapitalized, YES } from "./profile";

const RESPONSES_INVENTED = "On the Responses API the library makes the finish up, so it reads as a normal stop.";
const RESPONSES_HIDDEN =
  "On the Responses API the ending is only in `output.value`, which is lost when outputs are hidden.";
const SHOW_OUTPUTS = "Leave `hideOutputs` (`OPENINFERENCE_HIDE_OUTPUTS`) off.";
const LANGFUSE_CHAT = "Chat Completions spans carry no finish reason. Responses spans do.";
const LANGFUSE_FIX = `Move to the Responses API, or ${uncapitalized(USE_SDK)}`;

/** Libraries that instrument the providers' own clients. */
export const INSTRUMENTATION_PROFILES: SenderProfile[] = [
  {
    key: "otel-openai",
    name: "OpenTelemetry OpenAI instrumentation (Node)",
    basis: "recorded",
    chips: {
      truncated: partly(RESPONSES_INVENTED, USE_SDK),
      blocked: partly(RESPONSES_INVENTED, USE_SDK),
      refusal: no("The output never reaches the span, and OpenAI gives a refusal the finish word `stop`.", USE_SDK),
      empty_response: partly("The output never reaches the span, so only 0 output tokens shows it.", USE_SDK),
      stream_cut: partly("Seen on Chat Completions only. A reset connection exports no span at all.", USE_SDK),
    },
    unreported: `Responses streams that do not complete carry no finish. ${USE_SDK}`,
    setup: [
      "Register `OpenAIInstrumentation` from `@opentelemetry/instrumentation-openai` before the `openai` package loads.",
      "Up to 0.22 it patches only `openai` 4.19 to 6. For `openai` 7, use the Lastword SDK or OpenInference.",
      "Ask streams for usage with `stream_options: { include_usage: true }`.",
    ],
  },
  {
    key: "openllmetry",
    name: "OpenLLMetry",
    basis: "recorded",
    chips: {
      truncated: partly("In Node, Anthropic streams and Responses streams never carry a finish.", USE_SDK),
      blocked: partly("In Node, a failed OpenAI call exports no span, so a blocked prompt is lost.", USE_SDK),
      refusal: partly("An OpenAI refusal shows only on plain Chat calls with content traced.", USE_SDK),
      empty_response: emptyNeedsOutput("Leave `traceContent` (`TRACELOOP_TRACE_CONTENT`) on."),
      stream_cut: partly(
        "Seen from Python's OpenAI instrumentation. In Node a cut Chat stream is written as `stop`.",
        USE_SDK,
      ),
    },
    unreported: `In Node, Anthropic streams and Responses streams never carry a finish. Anthropic's client adds a span with one from version 0.134.0. Otherwise, ${uncapitalized(USE_SDK)}`,
    setup: [
      "Set `TRACELOOP_BASE_URL` to Lastword's address, or use the instrumentations with your own exporter.",
      "In Node, 0.27 patches only `openai` 4 to 6. For `openai` 7, use the Lastword SDK or OpenInference.",
    ],
  },
  {
    key: "openinference",
    name: "OpenInference",
    basis: "recorded",
    chips: {
      truncated: partly(RESPONSES_HIDDEN, SHOW_OUTPUTS),
      blocked: partly(RESPONSES_HIDDEN, SHOW_OUTPUTS),
      refusal: partly(
        "An OpenAI refusal is only in `output.value`, and a Chat stream loses it.",
        `${SHOW_OUTPUTS} For streams, ${uncapitalized(USE_SDK)}`,
      ),
      empty_response: emptyNeedsOutput(SHOW_OUTPUTS),
      stream_cut: partly(
        "An Anthropic stream that breaks exports no span, and older releases record no finish.",
        `Upgrade the instrumentation, or ${uncapitalized(USE_SDK)}`,
      ),
    },
    unreported: `${RESPONSES_HIDDEN} A long conversation can also push the ending past the limit of 128 attributes: raise \`OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT\`.`,
    setup: [
      "Keep the instrumentation, and point the tracer provider's OTLP exporter at Lastword.",
      "Raise `OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT`: every message takes several attributes.",
    ],
  },
  {
    key: "anthropic-sdk",
    name: "Anthropic SDK",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: no(
        "Anthropic blocks with an HTTP 400, and these spans hold no message to tell it from other 400s.",
        USE_SDK,
      ),
      refusal: YES,
      empty_response: partly(
        "Anthropic counts a few tokens for an empty answer, and output is off by default.",
        USE_SDK,
      ),
      stream_cut: YES,
    },
    unreported: `The span was ended before a stop reason came, as when a request is aborted. ${USE_SDK}`,
    setup: ["From version 0.134.0 the client traces itself once a tracer provider is registered."],
  },
  {
    key: "langfuse",
    name: "Langfuse SDK",
    basis: "recorded",
    chips: {
      truncated: partly(
        `${LANGFUSE_CHAT} A Chat answer that reaches its limit is marked Likely truncated.`,
        LANGFUSE_FIX,
      ),
      blocked: partly(`${LANGFUSE_CHAT} A blocked prompt shows on both.`, LANGFUSE_FIX),
      refusal: partly("It is lost in a Chat stream, and when a mask replaces the output.", USE_SDK),
      empty_response: emptyNeedsOutput("Have the mask function leave empty values as they are."),
      stream_cut: partly("Seen on the Responses API only. A reset connection exports no span at all.", LANGFUSE_FIX),
    },
    unreported: `${LANGFUSE_CHAT} ${LANGFUSE_FIX}`,
    setup: ["Add a second span processor, with an OTLP exporter for Lastword, beside `LangfuseSpanProcessor`."],
  },
  {
    key: "openlit",
    name: "OpenLIT",
    basis: "recorded",
    chips: {
      truncated: partly("A Responses stream says `completed` however it ended.", USE_SDK),
      blocked: partly("On the Responses API a block is only `incomplete`, with no reason.", USE_SDK),
      refusal: partly("Anthropic's refusals show. OpenAI's are dropped.", USE_SDK),
      empty_response: emptyNeedsOutput("Leave the capture of message content on in OpenLIT."),
      stream_cut: partly("Seen for Gemini. A cut OpenAI or Anthropic stream is written as a normal stop.", USE_SDK),
    },
    unreported: `A Responses stream that does not complete has no usable finish. ${USE_SDK}`,
    setup: ["Give Lastword's address as `otlpEndpoint` when you initialise OpenLIT."],
  },
];
