import { asCount, asObject, asText, compact, type Json } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { MEANINGS, meaningOf } from "@/lib/outcome/finish-words";
import type { SentUsage } from "@/lib/outcome/usage";
import { usageDetailsOf } from "@/lib/outcome/usage-details";
import { emptyNeedsOutput, NO_CUT_WITHOUT_SDK, no, partly, STATE_REFUSAL, sdkOr, YES } from "../coverage/profile";
import type { SpanKind } from "../facts";
import { promptOf } from "../messages/events";
import type { Reply } from "../messages/reply";
import { readTurns } from "../messages/turns";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender } from "./sender";

const STATUS_ERROR = 2;
/** No model answers as fast as this. */
const NO_REQUEST_US = 25_000;
const PREFIX = "gcp.vertex.agent.";
const RESPONSE = `${PREFIX}llm_response`;
const PROMPT_BLOCK = /^(?:SAFETY|OTHER|BLOCKLIST|PROHIBITED_CONTENT|IMAGE_SAFETY|MODEL_ARMOR|JAILBREAK)$/;
/** Models reached through LiteLLM are named `provider/model`, while the span still says Gemini. */
const OTHER_PROVIDER = /^(?!models\/|projects\/|publishers\/|tunedModels\/)([\w-]+)\//;
const RECORD_MESSAGES = "Set `OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY`.";

/** The error code is the reason a prompt was blocked or, in early releases, the finish of an answer with no parts. */
function responseReply(response: Json): Reply {
  const finish = response.finish_reason ?? response.finishReason;
  const code = asText(response.error_code ?? response.errorCode);
  const promptBlocked = !finish && PROMPT_BLOCK.test(code ?? "");
  const word = finish ?? (code && meaningOf(code) !== MEANINGS.unlisted ? code : undefined);
  // A stream's last chunk can lack content too, so it takes the counts to show that there was none.
  const counts = asObject(response.usage_metadata);
  const blank = word && counts.prompt_token_count && !counts.candidates_token_count ? [] : undefined;
  return {
    from: RESPONSE,
    turns: response.content ? readTurns(response.content, "assistant") : blank,
    finish: word ? [word] : undefined,
    promptBlocked: promptBlocked || undefined,
  };
}

/** Gemini counts thoughts apart from the answer. */
function usageOf({ attributes }: OtlpSpan, response: Json, standard: SentUsage = {}): SentUsage {
  const counts = asObject(response.usage_metadata);
  const thoughts = asCount(counts.thoughts_token_count ?? attributes["gen_ai.usage.experimental.reasoning_tokens"]);
  const answer = asCount(counts.candidates_token_count);
  const apart = thoughts !== undefined && (answer !== undefined || standard.reasoning === undefined);
  return {
    ...standard,
    ...compact(usageDetailsOf(counts)),
    total: asCount(counts.total_token_count) ?? standard.total,
    input: standard.input ?? asCount(counts.prompt_token_count),
    output: answer ?? standard.output,
    cacheRead: standard.cacheRead ?? asCount(counts.cached_content_token_count),
    reasoning: thoughts ?? standard.reasoning,
    reasoningExcluded: apart || standard.reasoningExcluded,
  };
}

/** Gemini leaves a count of 0 out, so a finished call that counts only its input wrote nothing. */
function zeroOutput({ attributes }: OtlpSpan, { usage }: Observation): 0 | undefined {
  const isFinished = attributes["gen_ai.response.finish_reasons"] !== undefined;
  return isFinished && usage?.input && attributes["gen_ai.provider.name"] === "gcp.gemini" ? 0 : undefined;
}

function kindOf(name: string): SpanKind | undefined {
  if (name === "call_llm") return "call";
  // Parallel tool calls get one more span that repeats them all.
  if (name === "execute_tool (merged)") return "wrapper";
  // Early releases name no operation, and a sub-agent runs inside the call that handed over to it.
  return name.startsWith("agent_run [") ? "agent" : undefined;
}

/** A callback that answers in the model's place, such as a guardrail or a cache, is traced as a call with no counts. */
function wasNeverSent({ name, startUs, endUs, statusCode }: OtlpSpan, { usage, replies = [] }: Observation): boolean {
  if (name !== "call_llm" || statusCode === STATUS_ERROR || endUs - startUs > NO_REQUEST_US) return false;
  return usage?.input === undefined && !replies.some((reply) => reply?.finish?.length || reply?.promptBlocked);
}

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  const seen = observeGenAi(span, kindOf(span.name));
  if (seen.kind === "tool") {
    seen.toolInput ??= attributes[`${PREFIX}tool_call_args`];
    seen.toolOutput ??= attributes[`${PREFIX}tool_response`];
    if (attributes["gen_ai.tool.description"] === "Tool not found") seen.toolRejected = "name";
  } else if (seen.kind === "call") {
    // With ADK's capture off, the request and the response are `{}`.
    const request = attributes[`${PREFIX}llm_request`];
    const response = asObject(attributes[RESPONSE]);
    seen.replies?.push(responseReply(response));
    seen.usage = usageOf(span, response, seen.usage);
    seen.usage.output ??= zeroOutput(span, seen);
    seen.provider = OTHER_PROVIDER.exec(asText(seen.model) ?? "")?.[1] ?? seen.provider;
    if (wasNeverSent(span, seen)) return { kind: "wrapper" };
    // Gemini leaves a count of 0 out.
    if (seen.usage.input && asText(seen.model)?.includes("gemini")) seen.usage.output ??= 0;
    if (response.partial === true) seen.streaming = true;
    if (request !== "{}") seen.prompt ??= promptOf(request);
    seen.maxTokens ??= asCount(/"max_output_tokens": ?(\d+)/.exec(asText(request) ?? "")?.[1]);
  }
  return seen;
}

export const googleAdk: Sender = {
  key: "google-adk",
  ownsScope: (name) => name === "gcp.vertex.agent",
  observe,
  profile: {
    position: 120,
    name: "Google ADK",
    basis: "recorded",
    chips: {
      truncated: YES,
      blocked: partly(
        "A blocked answer shows. A blocked prompt has no finish, and shows only in the `call_llm` span of the older schema.",
        "Set `ADK_TELEMETRY_SCHEMA_VERSION_OPT_IN=1`, and leave `ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS` on.",
      ),
      refusal: no("Gemini has no finish word for a refusal.", sdkOr(STATE_REFUSAL)),
      empty_response: emptyNeedsOutput(RECORD_MESSAGES),
      stream_cut: NO_CUT_WITHOUT_SDK,
    },
    unreported:
      "A blocked prompt and a cancelled call have no finish, and early releases record none at all. Upgrade ADK, and see the gap under Blocked.",
    setup: ["Set a tracer provider with an OTLP exporter before the runner starts.", RECORD_MESSAGES],
  },
};
