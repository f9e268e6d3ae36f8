import {
  asCount,
  asLabel,
  asList,
  asNumber,
  asObject,
  asStructure,
  asText,
  firstOf,
  isObject,
  type Json,
} from "@/lib/base/values";
import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import type { SentUsage } from "@/lib/outcome/usage";
import { usageDetailsOf } from "@/lib/outcome/usage-details";
import { AI_SDK_REFUSAL, MIDDLEWARE, partly, YES } from "../coverage/profile";
import type { SpanFacts, SpanKind } from "../facts";
import { promptOf } from "../messages/events";
import { textPart, toolCallPart } from "../messages/parts";
import { promptBlock, type Reply } from "../messages/reply";
import { abortedStream, isUnfinishedStream } from "./clues";
import { finishReply, observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

const FINISH = "ai.response.finishReason";
const METADATA = "ai.response.providerMetadata";
const HOSTS_TOOLS = /\.responses$|^google/;
const HOSTED_TOOL = /^(?:(?:web|file)_search|code_(?:interpreter|execution)|image_generation)/;
const CACHE_READ = ["ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"];
const REASONING = ["ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"];

function kindOf(operation: string): SpanKind {
  if (operation.endsWith(".doGenerate") || operation.endsWith(".doStream")) return "call";
  if (operation.endsWith(".doEmbed")) return "embedding";
  return operation === "ai.toolCall" ? "tool" : "wrapper";
}

/** The span leaves that out. With these APIs, an application's function of such a name makes the finish `tool-calls`. */
function withWhoRanIt(call: Json, attributes: Attributes): Json {
  const isHosted = HOSTS_TOOLS.test(String(attributes["ai.model.provider"])) && HOSTED_TOOL.test(String(call.toolName));
  return isHosted && attributes[FINISH] === "stop" ? { ...call, providerExecuted: true } : call;
}

/** The text is absent both when it is empty and when outputs are not recorded. */
function outputReply(attributes: Attributes): Reply | undefined {
  const text = attributes["ai.response.text"] ?? attributes["ai.response.object"];
  const calls = asList(asStructure(attributes["ai.response.toolCalls"])).filter(isObject);
  if (text === undefined && !calls.length) return undefined;
  const parts = [textPart(text ?? ""), ...calls.map((call) => toolCallPart(withWhoRanIt(call, attributes)))];
  if (attributes["ai.response.files"]) parts.push({ type: "media", name: "file" });
  if (attributes["ai.response.reasoning"])
    parts.unshift({ type: "reasoning", value: attributes["ai.response.reasoning"] });
  return { from: calls.length ? "ai.response.toolCalls" : "ai.response.text", turns: [{ role: "assistant", parts }] };
}

function usageOf(attributes: Attributes, standard: SentUsage | undefined, provider: string): SentUsage {
  const keepsOwnUsage = /anthropic|^google|bedrock/.test(provider);
  const { anthropic, google, vertex, bedrock } = asObject(keepsOwnUsage ? attributes[METADATA] : undefined);
  const native = asObject(asObject(anthropic ?? bedrock).usage ?? asObject(google ?? vertex).usageMetadata);
  const usage: SentUsage = {
    ...usageDetailsOf(native),
    input: standard?.input ?? asCount(attributes["ai.usage.inputTokens"] ?? attributes["ai.usage.tokens"]),
    output: standard?.output ?? asCount(attributes["ai.usage.outputTokens"]),
    total: asCount(attributes["ai.usage.totalTokens"]),
    cacheRead: firstOf(attributes, CACHE_READ, asCount),
    cacheWrite: asCount(attributes["ai.usage.inputTokenDetails.cacheWriteTokens"]),
    reasoning: firstOf(attributes, REASONING, asCount),
  };
  if (attributes["ai.usage.inputTokenDetails.noCacheTokens"] !== undefined) return usage;

  // Version 5 passes each provider's own counts on, and leaves the rest in its metadata.
  if (provider.includes("anthropic")) {
    usage.cacheRead ??= asCount(native.cache_read_input_tokens);
    usage.cacheWrite ??= asCount(native.cache_creation_input_tokens);
    usage.cacheExcluded = true;
  } else if (provider.startsWith("google")) {
    usage.reasoning ??= asCount(native.thoughtsTokenCount);
    usage.total ??= asCount(native.totalTokenCount);
  }
  return usage;
}

function blockedPrompt(attributes: Attributes): Reply | undefined {
  if (attributes[FINISH] !== "content-filter") return undefined;
  const { google, vertex } = asObject(attributes[METADATA]);
  return promptBlock(METADATA, asObject(google ?? vertex).promptFeedback);
}

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  const operation = asText(attributes["ai.operationId"]) ?? "";
  const kind = kindOf(operation);
  if (kind === "wrapper") return { kind };
  if (kind === "tool") {
    return {
      kind,
      tool: { name: asLabel(attributes["ai.toolCall.name"]), id: asText(attributes["ai.toolCall.id"]) },
      toolInput: attributes["ai.toolCall.args"] ?? attributes["ai.toolCall.input"],
      toolOutput: attributes["ai.toolCall.result"] ?? attributes["ai.toolCall.output"],
    };
  }
  const seen = observeGenAi(span, kind);
  const provider = asText(attributes["ai.model.provider"] ?? seen.provider) ?? "";
  return {
    ...seen,
    provider,
    model: attributes["ai.model.id"] ?? seen.model,
    replies: [
      blockedPrompt(attributes),
      finishReply(attributes, FINISH),
      outputReply(attributes),
      ...(seen.replies ?? []),
    ],
    prompt: promptOf(attributes["ai.prompt.messages"]),
    usage: usageOf(attributes, seen.usage, provider),
    maxTokens: seen.maxTokens ?? asCount(attributes["ai.settings.maxOutputTokens"]),
    streaming: operation.endsWith(".doStream"),
    firstChunkMs: asNumber(attributes["ai.response.msToFirstChunk"] ?? attributes["ai.stream.msToFirstChunk"]),
    toolChoice: attributes["ai.prompt.toolChoice"],
  };
}

/** A stream that got no finish part is `unknown` in version 5 and `other` in version 6, and its usage never comes. */
function correctStream(ending: SenderEnding, facts: SpanFacts): void {
  const word = facts.finish?.[0];
  const output = facts.usage?.output;
  const uncounted = output === undefined || (output === 0 && (word === "unknown" || facts.output?.answer));
  if (facts.streaming && (word === "unknown" || word === "other") && uncounted) {
    const rule = "The AI SDK gives this word, and no output count, to a stream that ended with no finish part.";
    ending.cut = { attribute: FINISH, value: word, rule };
  } else if (isUnfinishedStream(facts) && !facts.error) {
    ending.aborted = abortedStream(FINISH);
  }
}

/** AI SDK 5 and 6, and the legacy telemetry of 7. */
export const vercelAi: Sender = {
  key: "vercel-ai",
  matches: ({ attributes }) => attributes["ai.operationId"] !== undefined,
  observe,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.provider === "anthropic") ending.filterMeansRefusal = true;
    correctStream(ending, facts);
  },
  attributes: {
    name: ["ai.toolCall.name"],
    label: ["ai.model.id", "ai.response.model"],
    code: ["ai.operationId", "ai.model.provider", "ai.response.id", "ai.response.finishReason", "ai.toolCall.id"],
  },
  profile: {
    position: 80,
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
};
