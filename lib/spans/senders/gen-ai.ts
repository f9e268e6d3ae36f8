import { asBoolean, asCount, asLabel, asList, asNumber, asStructure, asText, firstOf } from "@/lib/base/values";
import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import { FINISH_ATTRIBUTE, OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import type { SentUsage } from "@/lib/outcome/usage";
import type { SpanKind } from "../facts";
import { completionReply, outputMessagesReply, promptOf, promptOfEvents, replyOfEvents } from "../messages/events";
import type { Reply } from "../messages/reply";
import type { Observation } from "./sender";

const OPERATIONS: Partial<Record<SpanKind, string>> = {
  call: `chat text_completion generate_content completion acompletion atext_completion responses aresponses
    anthropic_messages agenerate_content generate_content_stream agenerate_content_stream chat.completions
    chat.streaming_completions text.completions text.streaming_completions text_completions`,
  embedding: "embeddings embedding aembedding",
  tool: "execute_tool",
  agent: "invoke_agent create_agent invoke_workflow invoke_graph invoke_swarm",
  wrapper: "framework agent_step execute_event_loop_cycle execute_agent_loop_cycle orchestrate_tools fetch_response",
  guardrail: "run_guardrail apply_guardrail",
};

const KIND_BY_OPERATION = new Map(
  Object.entries(OPERATIONS).flatMap(([kind, names]) => names.split(/\s+/).map((name) => [name, kind as SpanKind])),
);

const usageKeys = (names: string): string[] => names.split(" ").map((name) => `gen_ai.usage.${name}`);
const INPUT = usageKeys("input_tokens prompt_tokens");
const OUTPUT = usageKeys("output_tokens completion_tokens");
const TOTAL = ["gen_ai.usage.total_tokens", "llm.usage.total_tokens"];
const CACHE_READ = usageKeys("cache_read.input_tokens cache_read_input_tokens details.cache_read_tokens");
const CACHE_WRITE = usageKeys(
  "cache_creation.input_tokens cache_write.input_tokens cache_creation_input_tokens cache_write_input_tokens details.cache_write_tokens",
);
const CACHE_WRITE_HOUR = usageKeys(
  "cache_creation.ephemeral_1h_input_tokens cache_creation_1h.input_tokens cache_write_1h_tokens details.cache_write_1h_tokens",
);
const AUDIO_INPUT = usageKeys("audio.input_tokens input_audio_tokens audio_input_tokens details.input_audio_tokens");
const AUDIO_CACHE_READ = usageKeys("audio.cache_read.input_tokens details.cache_audio_read_tokens");
const AUDIO_OUTPUT = usageKeys(
  "audio.output_tokens output_audio_tokens audio_output_tokens details.output_audio_tokens",
);
const IMAGE_OUTPUT = usageKeys("image.output_tokens details.image_candidates_tokens");
/** Gemini's own name, for a count that it keeps apart from the answer's. */
const THOUGHTS = usageKeys("thoughts_token_count");
const REASONING = [
  ...usageKeys("reasoning.output_tokens reasoning_tokens details.reasoning_tokens details.thoughts_tokens"),
  ...THOUGHTS,
  "llm.usage.reasoning_tokens",
];
const STREAMING = ["gen_ai.request.stream", "gen_ai.request.is_stream", "gen_ai.is_streaming", "llm.is_streaming"];
const FIRST_CHUNK_SECONDS = ["gen_ai.response.time_to_first_chunk", "gen_ai.client.operation.time_to_first_chunk"];
const FIRST_CHUNK_EVENTS = new Set([
  "First Token Stream Event",
  "gen_ai.content.completion.chunk",
  "llm.content.completion.chunk",
]);

const STATUS_ERROR = 2;
const OTHER_WORK =
  /embed|rank|retriev|image|video|speech|audio|transcri|moderat|count|agent|workflow|chain|tool|task|step/i;
const COMPLETING = /chat|complet|generat|messag|respon|convers|predict|infer|stream|llm/i;
export const COUNTS_TOKENS = /\.count_?tokens$/i;
const LIST_PUNCTUATION = /['"()[\]]/g;

export function kindOfOperation(operation: unknown): SpanKind | undefined {
  if (typeof operation !== "string") return undefined;
  return KIND_BY_OPERATION.get(operation) ?? KIND_BY_OPERATION.get(operation.trim().toLowerCase());
}

/** The conventions allow operations of a sender's own. One with a model is a completion if it finishes, writes or fails. */
function isOwnCompletion({ attributes, statusCode }: OtlpSpan, operation: unknown): boolean {
  if (attributes["gen_ai.request.model"] === undefined) return false;
  if (attributes[FINISH_ATTRIBUTE] !== undefined) return true;
  if (typeof operation !== "string" || OTHER_WORK.test(operation)) return false;
  return Boolean(firstOf(attributes, OUTPUT, asCount)) || (statusCode === STATUS_ERROR && COMPLETING.test(operation));
}

/** The first generation had no operation name: there, a model beside a provider, a finish or a count makes a call. */
function kindOf(span: OtlpSpan): SpanKind | undefined {
  const { attributes } = span;
  const operation = attributes["gen_ai.operation.name"] ?? attributes["llm.request.type"];
  if (operation !== undefined)
    return kindOfOperation(operation) ?? (isOwnCompletion(span, operation) ? "call" : undefined);
  // Past its limit of attributes, Python drops the oldest, and the finish is written last.
  if ((attributes[FINISH_ATTRIBUTE] ?? attributes["gen_ai.completion.0.finish_reason"]) !== undefined) return "call";
  if ((attributes["gen_ai.request.model"] ?? attributes["gen_ai.response.model"]) === undefined) return undefined;
  // AG2 repeats each call's counts in a span of their own, and Anthropic's client traces a count of tokens.
  if (attributes["ag2.span.type"] === "usage" || COUNTS_TOKENS.test(span.name)) return undefined;
  const provider = attributes["gen_ai.system"] ?? attributes["gen_ai.provider.name"];
  return (provider ?? firstOf(attributes, OUTPUT, asCount)) === undefined ? undefined : "call";
}

/** Finish words come as an array, as JSON text, or joined by commas as a language prints its lists. */
export function finishReply(attributes: Attributes, from: string): Reply | undefined {
  const value = attributes[from];
  if (value === undefined || value === null) return undefined;
  if (typeof value !== "string") return { from, finish: asList(value) };
  const printed = (): string[] => value.split(",", 128).map((word) => word.replace(LIST_PUNCTUATION, "").trim());
  return { from, finish: asList(asStructure(value) ?? printed()) };
}

function usageOf(attributes: Attributes): SentUsage {
  const total = firstOf(attributes, TOTAL, asCount);
  return {
    input: firstOf(attributes, INPUT, asCount),
    output: firstOf(attributes, OUTPUT, asCount),
    total,
    cacheRead: firstOf(attributes, CACHE_READ, asCount),
    cacheWrite: firstOf(attributes, CACHE_WRITE, asCount),
    reasoning: firstOf(attributes, REASONING, asCount),
    // Where there is a total, it tells.
    reasoningExcluded: total === undefined && firstOf(attributes, THOUGHTS, asCount) !== undefined,
    cacheWriteHour: firstOf(attributes, CACHE_WRITE_HOUR, asCount),
    audioInput: firstOf(attributes, AUDIO_INPUT, asCount),
    audioCacheRead: firstOf(attributes, AUDIO_CACHE_READ, asCount),
    audioOutput: firstOf(attributes, AUDIO_OUTPUT, asCount),
    imageOutput: firstOf(attributes, IMAGE_OUTPUT, asCount),
  };
}

function firstChunkMsOf({ attributes, events, startUs }: OtlpSpan): number | undefined {
  const seconds = firstOf(attributes, FIRST_CHUNK_SECONDS, asNumber);
  if (seconds !== undefined) return seconds * 1000;
  const event = events.find(({ name }) => FIRST_CHUNK_EVENTS.has(name));
  return event && (event.timeUs - startUs) / 1000;
}

function observeTool(attributes: Attributes): Observation {
  return {
    kind: "tool",
    tool: { name: asLabel(attributes["gen_ai.tool.name"]), id: asText(attributes["gen_ai.tool.call.id"]) },
    toolInput: attributes["gen_ai.tool.call.arguments"],
    toolOutput: attributes["gen_ai.tool.call.result"],
  };
}

/** Reads the three generations of the OpenTelemetry GenAI conventions. The other readers start from this. */
export function observeGenAi(span: OtlpSpan, kind = kindOf(span)): Observation {
  const { attributes, events } = span;
  if (kind === "tool") return observeTool(attributes);
  if (kind !== "call" && kind !== "embedding") return { kind };
  const responseId = attributes["gen_ai.response.id"];
  return {
    kind,
    provider: attributes["gen_ai.provider.name"] ?? attributes["gen_ai.system"],
    model: asText(attributes["gen_ai.request.model"]) ?? attributes["gen_ai.response.model"],
    responseId,
    responsesApi: attributes["openai.api.type"] === "responses" || asText(responseId)?.startsWith("resp_"),
    replies: [
      finishReply(attributes, FINISH_ATTRIBUTE) ?? finishReply(attributes, "gen_ai.response.finish_reason"),
      outputMessagesReply(attributes[OUTPUT_ATTRIBUTE]),
      replyOfEvents(events),
      completionReply("gen_ai.completion", attributes["gen_ai.completion"]),
    ],
    prompt:
      promptOf(
        attributes["gen_ai.input.messages"] ?? attributes["gen_ai.prompt"],
        attributes["gen_ai.system_instructions"],
      ) ?? promptOfEvents(events),
    usage: usageOf(attributes),
    maxTokens: asCount(attributes["gen_ai.request.max_tokens"]),
    streaming: firstOf(attributes, STREAMING, asBoolean),
    firstChunkMs: firstChunkMsOf(span),
    toolChoice: attributes["gen_ai.request.tool_choice"],
  };
}

/** For senders that write 0 for both counts when the provider gave none. */
export function withoutZeroUsage(seen: Observation): Observation {
  if (seen.usage?.input === 0 && !seen.usage.output && !seen.usage.total) seen.usage = undefined;
  return seen;
}
