import { asCount, asObject, asStructure, asText, isObject, type Json } from "../../../../lib/base/values";
import { isShortCode } from "../../../../lib/outcome/fields";
import { MEANINGS, meaningOf } from "../../../../lib/outcome/finish-words";
import { normalizeUsage } from "../../../../lib/outcome/usage";
import { usageDetailsOf } from "../../../../lib/outcome/usage-details";
import type { ModelReply } from "../reply";
import { type Format, forcesTool, type ModelRequest, objectsIn } from "./format";

const SAYS_NO_MORE: unknown[] = [MEANINGS.stop, MEANINGS.pending, MEANINGS.unlisted];

/** Gateways erase failures and pauses, but pass on the provider's own word beside theirs. */
function finishWord(choice: Json): unknown {
  const native = choice.native_finish_reason ?? asObject(choice.provider_specific_fields).native_finish_reason;
  return isShortCode(native) && !SAYS_NO_MORE.includes(meaningOf(native)) ? native : choice.finish_reason;
}

function readToolCall(tool: Json, id: unknown, reply: ModelReply): void {
  reply.toolCall(tool.name, id);
  reply.wrote(tool.arguments ?? tool.input, "arguments");
}

function readMessage(message: Json, reply: ModelReply): void {
  reply.wrote(message.reasoning_content ?? message.reasoning, "reasoning");
  if (Array.isArray(message.content)) {
    for (const part of objectsIn(message.content)) {
      if (part.type === "text") reply.text(part.text);
      else if (part.type === "refusal") reply.holds("refusal");
      else if (part.type !== "thinking") reply.holds("answer");
    }
  } else {
    reply.text(message.content);
  }
  reply.text(message.refusal, "refusal");
  if (message.audio || (message.images && objectsIn(message.images).length)) reply.holds("answer");
  if (isObject(message.function_call)) readToolCall(message.function_call, undefined, reply);
  if (!message.tool_calls) return;
  for (const call of objectsIn(message.tool_calls))
    readToolCall(asObject(call.function ?? call.custom), call.id, reply);
}

function miniMaxError({ base_resp }: Json): Json | undefined {
  return isObject(base_resp) && base_resp.status_code ? { message: base_resp.status_msg } : undefined;
}

function read(body: Json, reply: ModelReply): void {
  const groq = asObject(body.x_groq);
  let usage = body.usage ?? groq.usage;
  reply.id ||= body.id;
  reply.model ||= body.model;
  reply.error ??= body.error || groq.error || miniMaxError(body);
  if (Array.isArray(body.choices)) reply.output ??= {};
  for (const [position, choice] of objectsIn(body.choices).entries()) {
    reply.choice(choice.index ?? position, finishWord(choice));
    reply.error ??= choice.error || undefined;
    // Moonshot's streams.
    usage ??= choice.usage;
    reply.text(choice.text);
    readMessage(asObject(choice.delta ?? choice.message), reply);
  }
  if (isObject(usage)) {
    const sent = {
      ...usageDetailsOf(usage),
      input: asCount(usage.prompt_tokens),
      output: asCount(usage.completion_tokens),
      cacheRead: asCount(asObject(usage.prompt_tokens_details).cached_tokens),
      reasoning: asCount(asObject(usage.completion_tokens_details).reasoning_tokens),
      total: asCount(usage.total_tokens),
    };
    // Behind this API, Gemini and Grok count their thinking only in the total.
    reply.usage = { ...sent, ...normalizeUsage(sent, asText(reply.model)) };
  }
}

/** Without a finish word, only its arguments tell whether the last tool call is whole. */
function hasUnfinishedToolCall(body: Json): boolean {
  return objectsIn(body.choices).some((choice) => {
    const written = asText(asObject(objectsIn(asObject(choice.message).tool_calls).at(-1)?.function).arguments);
    return !choice.finish_reason && written !== undefined && asStructure(written) === undefined;
  });
}

/** Chat Completions, as OpenAI, Azure and compatible servers speak it. A chunk has the shape of a whole reply. */
export const openAiChat: Format = {
  operation: "chat",
  openAiApi: "chat_completions",
  request: (body): ModelRequest => ({
    model: body.model,
    maxTokens: body.max_completion_tokens ?? body.max_tokens,
    temperature: body.temperature,
    topP: body.top_p,
    toolChoiceForced: forcesTool(body.tool_choice ?? body.function_call),
    prompt: [body.messages ?? body.prompt, body.tools],
  }),
  recognizes: (body) => "choices" in body || body.object === "chat.completion",
  read,
  readChunk: read,
  hasUnfinishedToolCall,
};

export const openAiCompletions: Format = { ...openAiChat, operation: "text_completion", openAiApi: undefined };
