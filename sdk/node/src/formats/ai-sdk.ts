import { asCount, asObject, isObject, type Json } from "../../../../lib/base/values";
import { isShortCode } from "../../../../lib/outcome/fields";
import { MEANINGS, meaningOf } from "../../../../lib/outcome/finish-words";
import { usageDetailsOf } from "../../../../lib/outcome/usage-details";
import type { ModelReply } from "../reply";
import { type Format, forcesTool, type ModelRequest, objectsIn } from "./format";
import { readPromptFeedback } from "./gemini";

const NO_FINISH = new Set<unknown>(["unknown", "interrupted"]);
const INCOMPLETE_REASONS = new Set<unknown>(["max_output_tokens", "content_filter"]);

/** A model gives both words in one object, the result of `generateText` gives them apart, and version 5 has only its own. */
function wordsOf({ finishReason, rawFinishReason }: Json): Json {
  return isObject(finishReason) ? finishReason : { unified: finishReason, raw: rawFinishReason };
}

function readFinish(ended: Json, reply: ModelReply, responsesApi: boolean): void {
  const { unified, raw } = wordsOf(ended);
  const native = isShortCode(raw) ? meaningOf(raw) : undefined;
  // The Responses API has no word for a normal end, only its status.
  const completed = responsesApi && !native && unified !== "other" && unified !== "error" && !NO_FINISH.has(unified);
  const hasOwnWord = isObject(ended.finishReason) || "rawFinishReason" in ended;

  // After an error event, `error` is the AI SDK's word and not the provider's.
  if (reply.error !== undefined && unified === "error") return;
  if (completed && hasOwnWord) reply.choice(0, "completed");
  // Structured output from Anthropic is a tool call that the AI SDK turns into the answer.
  else if (native === MEANINGS.toolCalls && unified === "stop") reply.choice(0, unified);
  else if (native && (native !== MEANINGS.unlisted || unified === "other")) reply.choice(0, raw);
  // With no word from the provider, `other` too is what is left when a stream ends early.
  else reply.choice(0, NO_FINISH.has(unified) || (unified === "other" && hasOwnWord) ? undefined : unified);

  // OpenAI refuses under a normal stop, which the AI SDK calls a content filter.
  if (unified === "content-filter" && (native === MEANINGS.stop || (completed && hasOwnWord))) reply.holds("refusal");
  if (responsesApi && INCOMPLETE_REASONS.has(raw)) reply.statusIncomplete = true;
  for (const metadata of Object.values(asObject(ended.providerMetadata))) {
    readPromptFeedback(asObject(metadata).promptFeedback, reply);
  }
}

function readUsage(usage: Json, reply: ModelReply): void {
  const [input, output] = [asObject(usage.inputTokens), asObject(usage.outputTokens)];
  const details = usageDetailsOf(asObject(usage.raw));
  reply.usage = {
    ...details,
    input: asCount(input.total ?? usage.inputTokens),
    output: asCount(output.total ?? usage.outputTokens),
    cacheRead: asCount(input.cacheRead ?? usage.cachedInputTokens),
    cacheWrite: details.cacheWrite ?? asCount(input.cacheWrite),
    reasoning: asCount(output.reasoning ?? usage.reasoningTokens),
  };
}

function readPart(part: Json, reply: ModelReply): void {
  switch (part.type) {
    case "text":
    case "text-delta":
      reply.text(part.text ?? part.delta);
      break;
    case "reasoning":
    case "reasoning-delta":
      reply.wrote(part.text ?? part.delta, "reasoning");
      break;
    case "tool-input-delta":
      reply.wrote(part.delta, "arguments");
      break;
    case "file":
      reply.holds("answer");
      break;
    case "tool-input-start":
    case "tool-call":
      if (!part.providerExecuted) reply.toolCall(part.toolName, part.toolCallId ?? part.id);
      reply.nextPart();
      reply.wrote(part.input, "arguments");
      break;
    case "tool-approval-request":
      reply.holds("toolCall");
      break;
    case "error":
      reply.error ??= part.error ?? part;
  }
}

function readResponse({ id, modelId }: Json, reply: ModelReply): void {
  reply.id ||= id;
  reply.model ||= modelId;
}

function readEnd(ended: Json, reply: ModelReply): void {
  const responseId = asObject(
    asObject(ended.providerMetadata).openai ?? asObject(ended.providerMetadata).azure,
  ).responseId;
  readFinish(ended, reply, responseId !== undefined);
  readUsage(asObject(ended.usage), reply);
}

/** The Vercel AI SDK's language model interface, in which every provider's reply has one shape. */
export const aiSdk: Format = {
  operation: "chat",
  request: (params): ModelRequest => ({
    model: params.model,
    maxTokens: params.maxOutputTokens,
    temperature: params.temperature,
    topP: params.topP,
    toolChoiceForced: forcesTool(params.toolChoice),
    prompt: [params.prompt, params.tools, params.providerOptions],
  }),
  recognizes: (body) => "finishReason" in body,
  read(result, reply): void {
    readResponse(asObject(result.response), reply);
    for (const part of objectsIn(result.content)) readPart(part, reply);
    readEnd(result, reply);
  },
  readChunk(part, reply): void {
    if (part.type === "finish") readEnd(part, reply);
    else if (part.type === "response-metadata") readResponse(part, reply);
    else readPart(part, reply);
  },
};
