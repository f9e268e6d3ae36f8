import { asCount, asObject, asText, isObject, type Json } from "../../../../lib/base/values";
import { usageDetailsOf } from "../../../../lib/outcome/usage-details";
import type { ModelReply } from "../reply";
import { type Format, type ModelRequest, objectsIn, sum } from "./format";

const OTHER_ANSWERS = ["inlineData", "fileData", "executableCode", "codeExecutionResult", "audioTranscription"];

/** The same words block a prompt here and an answer under a candidate. */
export function readPromptFeedback(feedback: unknown, reply: ModelReply): void {
  const reason = asText(asObject(feedback).blockReason);
  if (!reason || reason.endsWith("_UNSPECIFIED")) return;
  reply.promptBlocked = true;
  reply.choice(0, reason);
}

function readPart(part: Json, reply: ModelReply): void {
  if (isObject(part.functionCall)) reply.toolCall(part.functionCall.name, part.functionCall.id);
  else if (part.thought) reply.wrote(part.text, "reasoning");
  else if (OTHER_ANSWERS.some((key) => part[key])) reply.holds("answer");
  else reply.text(part.text);
}

function read(body: Json, reply: ModelReply): void {
  const usage = body.usageMetadata;
  reply.id ||= body.responseId;
  reply.model ||= body.modelVersion;
  reply.error ??= body.error || undefined;
  reply.output ??= {};
  readPromptFeedback(body.promptFeedback, reply);
  for (const [position, candidate] of objectsIn(body.candidates).entries()) {
    reply.choice(candidate.index ?? position, candidate.finishReason);
    if (candidate.finishReason) reply.continuationToken = asText(candidate.continuationToken);
    for (const part of objectsIn(asObject(candidate.content).parts)) readPart(part, reply);
  }
  if (isObject(usage) && usage.promptTokenCount !== undefined) {
    reply.usage = {
      ...usageDetailsOf(usage),
      input: sum(usage.promptTokenCount, usage.toolUsePromptTokenCount),
      // Gemini leaves out a count of zero.
      output: sum(usage.candidatesTokenCount, usage.thoughtsTokenCount) ?? 0,
      cacheRead: asCount(usage.cachedContentTokenCount),
      reasoning: asCount(usage.thoughtsTokenCount),
    };
  }
}

function request({ model, contents, config: sent }: Json): ModelRequest {
  const config = asObject(sent);
  return {
    model,
    maxTokens: config.maxOutputTokens,
    temperature: config.temperature,
    topP: config.topP,
    toolChoiceForced: asObject(asObject(config.toolConfig).functionCallingConfig).mode === "ANY",
    prompt: [contents, config.systemInstruction, config.cachedContent, config.safetySettings, config.tools],
  };
}

/** `generateContent`, on the Gemini API and on Vertex. A chunk has the shape of a whole reply. */
export const gemini: Format = {
  operation: "generate_content",
  request,
  recognizes: (body) => "candidates" in body || "promptFeedback" in body || "usageMetadata" in body,
  read,
  readChunk: read,
};
