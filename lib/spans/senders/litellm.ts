import { asBoolean, asCount, asObject, asText, compact, type Json } from "@/lib/base/values";
import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import { OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import { usageDetailsOf } from "@/lib/outcome/usage-details";
import { emptyNeedsOutput, partly, STATE_CUT, STATE_REFUSAL, sdkOr, stateField } from "../coverage/profile";
import type { SpanFacts } from "../facts";
import { frameworkOfScope } from "../library";
import { limitOf, usageOfBody } from "../messages/body-usage";
import { readPythonLiteral } from "../messages/python-literal";
import { readResponseBody } from "../messages/reply";
import { kindOfOperation, observeGenAi } from "./gen-ai";
import { indexedPrompt, indexedReply } from "./openllmetry";
import type { Observation, Sender, SenderEnding } from "./sender";

const LITELLM_STREAMS = "Earlier releases write OpenAI and Gemini streams as `stop` however they ended.";

/** With a span already current, LiteLLM opens none for the call, and writes on that one if it is still open. */
export const BORROWED = "borrowed";
/** A span of the proxy server, which is another process than its caller. */
const PROXY = "proxy";

const RAW_KEY = /^llm\.(\w+)\.(\w+)$/;
const RAW_WORDS = new Set(
  "stop_reason stopReason status id responseId model modelVersion stream max_tokens max_completion_tokens max_output_tokens".split(
    " ",
  ),
);
const RAW_LITERALS = new Set(
  "choices candidates promptFeedback content output incomplete_details tool_choice usage usageMetadata generationConfig inferenceConfig".split(
    " ",
  ),
);
/** Fields of embeddings, images, reranking and moderation. */
const NOT_COMPLETION = /^(?:encoding_format|embeddings?|data|results|documents|voice)$/;

const OTHER_REQUEST = /moderation|transcription|speech|image|video|rerank|file|batch|^a?get_responses$/;

/** The child span spreads the request and the provider's reply over `llm.<provider>.<field>`, as Python literals. */
function observeRawReply(attributes: Attributes): Observation {
  const body: Json = {};
  let from = "";
  let provider: string | undefined;
  for (const key in attributes) {
    const [, sentProvider, field = ""] = RAW_KEY.exec(key) ?? [];
    if (NOT_COMPLETION.test(field)) return { kind: "wrapper" };
    provider ??= sentProvider;
    if (RAW_WORDS.has(field)) body[field] = attributes[key];
    else if (RAW_LITERALS.has(field)) body[field] = readPythonLiteral(attributes[key]) ?? attributes[key];
    if (/^(?:choices|candidates|promptFeedback|stop_?reason|status)$/i.test(field)) from = key.slice(0, 64);
  }
  return {
    kind: "detail",
    provider,
    model: body.model ?? body.modelVersion,
    replies: [readResponseBody(from, body) ?? (body.stop_reason ? { from, finish: [body.stop_reason] } : undefined)],
    usage: usageOfBody(body),
    maxTokens: limitOf(body) ?? limitOf(asObject(body.generationConfig ?? body.inferenceConfig)),
    streaming: asBoolean(body.stream),
    toolChoice: body.tool_choice,
  };
}

/** The metadata `generation_name` renames the span. */
function isRawReply({ name, attributes }: OtlpSpan): boolean {
  if (name === "raw_gen_ai_request") return true;
  return (
    attributes["llm.request.type"] === undefined &&
    Object.keys(attributes).some((key) => /^llm\.\w+\.(?:messages|contents)$/.test(key))
  );
}

function isOwnSpan({ scope, name }: OtlpSpan): boolean {
  return scope.name === "litellm" || name === "litellm_request" || name === "raw_gen_ai_request";
}

/** A framework's span keeps its own reader. */
function isBorrowed({ attributes, scope }: OtlpSpan): boolean {
  if (attributes["llm.request.type"] === undefined || attributes["openinference.span.kind"] !== undefined) return false;
  return (
    (attributes.hidden_params ?? attributes["metadata.user_api_key_hash"]) !== undefined && !frameworkOfScope(scope)
  );
}

/** The standard attributes have no cache or reasoning counts. */
function addUsageDetails({ usage }: Observation, printed: unknown): void {
  if (!usage || typeof printed !== "string") return;
  usage.cacheRead ??= asCount(/'cached_tokens': (\d+)/.exec(printed)?.[1]);
  usage.cacheWrite ??= asCount(/'cache_creation_input_tokens': (\d+)/.exec(printed)?.[1]);
  usage.reasoning ??= asCount(/'reasoning_tokens': (\d+)/.exec(printed)?.[1]);
  if (/'(?:audio|image|ephemeral_1h_input|cache_write)_tokens': [1-9]/.test(printed))
    Object.assign(usage, compact(usageDetailsOf(asObject(readPythonLiteral(printed)))));
}

export const isProxy = ({ variant }: SpanFacts): boolean => variant === PROXY;

function wasServed(attributes: Attributes): boolean {
  return Boolean(asText(attributes["metadata.user_api_key_request_route"] ?? attributes["litellm.request.route"]));
}

/** Some releases have no flag for it. */
function wasCached(attributes: Attributes): boolean {
  if (/^true$/i.test(String(attributes["litellm.cache_hit"]))) return true;
  const hidden = String(attributes.hidden_params);
  return hidden.includes('"cache_key": "') && hidden.includes('"response_cost": 0.0,');
}

/** The proxy's newer spans name the model by the caller's alias. */
function servingModel(attributes: Attributes, named: unknown): unknown {
  const served = asText(attributes["litellm.provider.model"]);
  return served && !served.endsWith(String(named)) ? served.slice(served.indexOf("/") + 1) : named;
}

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  if (isRawReply(span)) return observeRawReply(attributes);
  if (attributes.guardrail_name !== undefined) {
    const blocked = attributes.guardrail_status === "guardrail_intervened";
    return { kind: "guardrail", guardrailVerdict: blocked ? ["guardrail_status", "guardrail_intervened"] : undefined };
  }
  const seen = observeGenAi(span, kindOfOperation(attributes["llm.request.type"]));
  if (!seen.kind && isOwnSpan(span) && OTHER_REQUEST.test(String(attributes["llm.request.type"])))
    return { kind: "wrapper" };
  if (seen.kind !== "call") return seen;
  if (!isOwnSpan(span)) seen.variant = BORROWED;
  else if (wasServed(attributes)) [seen.variant, seen.model] = [PROXY, servingModel(attributes, seen.model)];
  seen.fromCache = wasCached(attributes);
  addUsageDetails(seen, attributes["metadata.usage_object"]);
  // Tool calls are left out of the output messages, and written under the older keys.
  const indexed = indexedReply(attributes);
  const messages = seen.replies?.find((reply) => reply?.from === OUTPUT_ATTRIBUTE)?.turns ?? [];
  const hasCalls = messages.some((turn) => turn.parts.some((part) => part.type === "tool_call" || part.id));
  if (indexed?.turns && !hasCalls)
    seen.replies?.unshift({ from: indexed.from, turns: [...messages, ...indexed.turns] });
  seen.replies?.push(indexed);
  seen.prompt ??= indexedPrompt(attributes);
  return seen;
}

export const liteLlm: Sender = {
  key: "litellm",
  matches: (span) => isOwnSpan(span) || isBorrowed(span),
  observe,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.streaming) ending.trust = "default";
    else if (facts.finishFrom?.startsWith("llm.")) ending.trust = "native";
    if (facts.provider === "anthropic") ending.filterMeansRefusal = true;
  },
  attributes: {
    name: ["guardrail_name"],
    code: ["guardrail_status", "error.llm_provider"],
  },
  profile: {
    position: 100,
    name: "LiteLLM",
    basis: "recorded",
    chips: {
      truncated: partly(LITELLM_STREAMS, sdkOr(stateField("truncated", "the last chunk says `length`"))),
      blocked: partly(LITELLM_STREAMS, sdkOr(stateField("blocked", "the last chunk says `content_filter`"))),
      refusal: partly(
        "An OpenAI refusal is only in the `raw_gen_ai_request` span, which is blank for streams.",
        sdkOr(STATE_REFUSAL),
      ),
      empty_response: emptyNeedsOutput("Leave `turn_off_message_logging` unset."),
      stream_cut: partly("Earlier releases write a cut stream as `stop`, with every provider.", sdkOr(STATE_CUT)),
    },
    unreported: "With message logging off, LiteLLM records no finish. Leave `turn_off_message_logging` unset.",
    setup: [
      "Add `otel` to the callbacks, and set `OTEL_EXPORTER_OTLP_ENDPOINT`.",
      "Keep message logging on.",
      "Send the proxy a `traceparent`, or some calls count twice.",
      "Set `USE_OTEL_LITELLM_REQUEST_SPAN=true`: without it, a failure or a stream inside another span can leave no outcome.",
    ],
  },
};
