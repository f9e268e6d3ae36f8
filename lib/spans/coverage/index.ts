import type { MishandlingMark } from "@/lib/outcome/names";
import { FRAMEWORK_PROFILES } from "./frameworks";
import { INSTRUMENTATION_PROFILES } from "./instrumentations";
import { emptyNeedsOutput, no, partly, type SenderProfile, STATE_CUT, STATE_REFUSAL, stateField, YES } from "./profile";

const RESPONSES_STATUS = "On the Responses API the finish is only `incomplete`, with no reason.";

const SDK: SenderProfile = {
  key: "lastword-sdk",
  name: "Lastword SDK",
  basis: "recorded",
  chips: { truncated: YES, blocked: YES, refusal: YES, empty_response: YES, stream_cut: YES },
  unreported: "The provider's reply held no finish word. Check whether a gateway on the way removes it.",
  setup: ["Wrap the provider's client. The SDK states every outcome field and sends no content."],
};

const LEFT_OR_CUT = "A stream that broke off cleanly has no finish, just like one that the application left.";

const OTEL_PYTHON_GENAI: SenderProfile = {
  key: "otel-python-genai",
  name: "OpenTelemetry GenAI instrumentations (Python)",
  basis: "recorded",
  chips: {
    truncated: YES,
    blocked: YES,
    refusal: partly("Anthropic's refusals show. OpenAI's are recorded as plain text and a normal stop.", STATE_REFUSAL),
    empty_response: emptyNeedsOutput("Set `OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY`."),
    stream_cut: partly(`A failed connection shows. ${LEFT_OR_CUT}`, STATE_CUT),
  },
  unreported: `${LEFT_OR_CUT} Read each stream to its end.`,
  setup: [
    "Install `opentelemetry-instrumentation-genai-openai`, or its sibling `-anthropic`, `-bedrock` or `-langchain`.",
    "Start the application with `opentelemetry-instrument`. Finishes are on the span, so no logs are needed.",
  ],
};

const OTEL_PYTHON: SenderProfile = {
  key: "otel-python",
  name: "Earlier OpenTelemetry instrumentations (Python)",
  basis: "described",
  chips: {
    truncated: partly(
      `${RESPONSES_STATUS} It shows when the output reaches the limit.`,
      "Set `max_output_tokens` on each request.",
    ),
    blocked: partly(RESPONSES_STATUS, stateField("blocked", "`incomplete_details` names `content_filter`")),
    refusal: no("A refusal is recorded as plain text.", STATE_REFUSAL),
    empty_response: emptyNeedsOutput("Set `OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT`."),
    stream_cut: partly("A stream with no finish is written as `error`, which is marked Finish error.", STATE_CUT),
  },
  unreported: "By default a stream's finish is only in a log record. Export logs to Lastword as well as traces.",
  setup: [
    "These are `opentelemetry-instrumentation-openai-v2`, `-google-genai` and `-botocore`.",
    "The first is deprecated and does not load with `openai` 3: use `opentelemetry-instrumentation-genai-openai`.",
    "Export logs as well as traces, or set `OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental`.",
  ],
};

const OTEL: SenderProfile = {
  key: "otel",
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
  unreported: "Set `gen_ai.response.finish_reasons` to the provider's own word, or state `lastword.finish_normalized`.",
  setup: [
    "Give each call's span `gen_ai.operation.name`, `gen_ai.request.model` and `gen_ai.response.finish_reasons`.",
  ],
};

/** What each sender can and cannot reveal. Plain data, safe to use in the browser. */
export const SENDER_PROFILES: readonly SenderProfile[] = [
  SDK,
  ...INSTRUMENTATION_PROFILES,
  ...FRAMEWORK_PROFILES,
  OTEL_PYTHON_GENAI,
  OTEL_PYTHON,
  OTEL,
];

export function senderProfile(key: string | null | undefined): SenderProfile {
  return SENDER_PROFILES.find((profile) => profile.key === key) ?? OTEL;
}

/** Each completes "Needs…". Without this evidence a check stays silent. */
export const MISHANDLING_NEEDS: Record<MishandlingMark, string> = {
  tool_after_cutoff: "the name or id of the tool call on the cut-off call, and a span for each tool that runs.",
  tool_call_dropped: "the provider's own finish word, the tool call in the output, and a parent span around the loop.",
  pause_abandoned: "the finish word `pause_turn`, which the AI SDK rewrites, and a parent span around the loop.",
  declined_retried: "the prompt or `lastword.request_hash` on both calls, in one trace. Only a keyed hash is stored.",
};
