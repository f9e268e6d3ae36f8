import {
  emptyNeedsOutput,
  no,
  partly,
  type SenderProfile,
  STATE_CUT,
  STATE_FINISH,
  STATE_REFUSAL,
  stateField,
  uncapitalized,
  YES,
} from "./profile";

const MIDDLEWARE = "Add the Lastword SDK's middleware to the model.";
const AI_SDK_REFUSAL = partly(
  "Anthropic's refusals show. OpenAI's read as a block from version 6, and as a normal stop in version 5.",
  MIDDLEWARE,
);
const LITELLM_STREAMS = "OpenAI and Gemini streams are written as `stop` however they ended.";
const NO_CUT = no("Nothing on the span tells a cut stream from a finish that was not recorded.", STATE_CUT);
const CUT_AFTER_FIRST_CHUNK = partly(
  "Seen in releases that record the time to the first chunk. A stream that the caller leaves looks the same.",
  `Upgrade the library, or ${uncapitalized(STATE_CUT)}`,
);
const REFUSAL_WORD_ONLY = partly(
  "Seen when the finish word is `refusal`. OpenAI's refusals say `stop`.",
  STATE_REFUSAL,
);

/** Frameworks and gateways that trace their own calls. */
export const FRAMEWORK_PROFILES: SenderProfile[] = [
  {
    key: "vercel-ai",
    name: "Vercel AI SDK 5 and 6",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: AI_SDK_REFUSAL,
      empty_response: partly(
        "`generateText` leaves out empty text, so there only 0 output tokens shows it.",
        MIDDLEWARE,
      ),
      stream_cut: partly("A reset connection exports no span for the call.", MIDDLEWARE),
    },
    unreported: `The provider gave a finish that the AI SDK does not know, and the SDK does not record it. ${MIDDLEWARE}`,
    setup: [
      "Pass `experimental_telemetry: { isEnabled: true }` to each call. Its `functionId` becomes the operation.",
      "Version 7's `LegacyOpenTelemetry` writes the same spans.",
    ],
  },
  {
    key: "vercel-ai-7",
    name: "Vercel AI SDK 7",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: partly(
        "With inputs and outputs off, errors lose their status and message, a blocked prompt's too.",
        `Record outputs, or ${uncapitalized(MIDDLEWARE)}`,
      ),
      refusal: AI_SDK_REFUSAL,
      empty_response: emptyNeedsOutput("Leave `recordOutputs` on."),
      stream_cut: partly("A reset connection is an error of no known kind.", MIDDLEWARE),
    },
    unreported: `An aborted stream leaves a span with no finish. ${MIDDLEWARE}`,
    setup: ["Call `registerTelemetry` with `OpenTelemetry` from `@ai-sdk/otel`."],
  },
  {
    key: "litellm",
    name: "LiteLLM",
    basis: "recorded",
    chips: {
      truncated: partly(LITELLM_STREAMS, stateField("truncated", "the last chunk says `length`")),
      blocked: partly(LITELLM_STREAMS, stateField("blocked", "the last chunk says `content_filter`")),
      refusal: partly(
        "An OpenAI refusal is only in the `raw_gen_ai_request` span, which is blank for streams.",
        STATE_REFUSAL,
      ),
      empty_response: emptyNeedsOutput("Leave `turn_off_message_logging` unset."),
      stream_cut: no("A cut stream is written as `stop`, with every provider.", STATE_CUT),
    },
    unreported: "With message logging off, LiteLLM records no finish. Leave `turn_off_message_logging` unset.",
    setup: ["Add `otel` to the callbacks, and set `OTEL_EXPORTER_OTLP_ENDPOINT`.", "Keep message logging on."],
  },
  {
    key: "pydantic-ai",
    name: "Pydantic AI",
    basis: "described",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: partly(
        "Anthropic's refusals show. OpenAI's are written as `content_filter`, and read as a block.",
        STATE_REFUSAL,
      ),
      empty_response: YES,
      stream_cut: CUT_AFTER_FIRST_CHUNK,
    },
    unreported: "Early releases record no finish, and a paused Anthropic turn has none. Upgrade Pydantic AI.",
    setup: ["Call `Agent.instrument_all()` once a tracer provider is set. `include_content=False` loses no ending."],
  },
  {
    key: "google-adk",
    name: "Google ADK",
    basis: "described",
    chips: {
      truncated: YES,
      blocked: partly(
        "A blocked prompt is only in the recorded response.",
        "Leave `ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS` on.",
      ),
      refusal: no("Gemini has no finish word for a refusal.", STATE_REFUSAL),
      empty_response: emptyNeedsOutput("Leave `ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS` on."),
      stream_cut: NO_CUT,
    },
    unreported:
      "Early releases record no finish, and a blocked prompt has none with ADK's capture off. Upgrade ADK, and leave `ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS` on.",
    setup: ["Set a tracer provider with an OTLP exporter before the runner starts."],
  },
  {
    key: "strands",
    name: "Strands Agents",
    basis: "described",
    chips: {
      truncated: YES,
      blocked: partly(
        "Seen on Bedrock. The OpenAI and Gemini adapters write a block as `end_turn`.",
        stateField("blocked", "the provider filters an answer"),
      ),
      refusal: REFUSAL_WORD_ONLY,
      empty_response: YES,
      stream_cut: no("A stream that ends early is written as `end_turn`.", STATE_CUT),
    },
    unreported: "The finish is only in a span event. Make sure that no processor on the way drops span events.",
    setup: ["Call `StrandsTelemetry().setup_otlp_exporter()`."],
  },
  {
    key: "spring-ai",
    name: "Spring AI",
    basis: "described",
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
  {
    key: "microsoft-ai",
    name: "Microsoft.Extensions.AI",
    basis: "described",
    chips: {
      truncated: YES,
      blocked: YES,
      refusal: partly("A refusal is a part of the output, which is off by default.", "Turn `EnableSensitiveData` on."),
      empty_response: emptyNeedsOutput("Turn `EnableSensitiveData` on."),
      stream_cut: CUT_AFTER_FIRST_CHUNK,
    },
    unreported: `Some clients leave \`FinishReason\` unset, as on the Responses API in earlier releases. Upgrade the client, or ${uncapitalized(STATE_FINISH)}`,
    setup: [
      "Add `UseOpenTelemetry()` to the chat client, and the source `Experimental.Microsoft.Extensions.AI` to the tracer provider.",
    ],
  },
  {
    key: "semantic-kernel",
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
];
