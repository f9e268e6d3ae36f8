import { asCount, asObject, asText, isObject, type Json } from "../../../../lib/base/values";
import type { Usage } from "../../../../lib/outcome/evidence";
import { addUsage } from "../../../../lib/outcome/usage";
import { usageDetailsOf } from "../../../../lib/outcome/usage-details";
import type { ModelReply } from "../reply";
import { type Format, forcesTool, type ModelRequest, objectsIn, sum } from "./format";

/** Work that Anthropic did on the way to an answer. A block of a type we don't know may be an answer. */
const ON_THE_WAY = /^(?:(?:redacted_)?thinking|\w+_tool_(?:use|result|listing))$/;

function switchTo(model: unknown, reply: ModelReply): void {
  if (!model) return;
  reply.model = model;
  reply.modelSwitched = true;
}

function readBlock(block: Json, reply: ModelReply): void {
  reply.nextPart();
  if (block.type === "text") reply.text(block.text);
  else if (block.type === "thinking") reply.wrote(block.thinking, "reasoning");
  else if (block.type === "tool_use") reply.toolCall(block.name, block.id);
  else if (block.type === "fallback") switchTo(asObject(block.to).model, reply);
  else if (!ON_THE_WAY.test(asText(block.type) ?? "")) reply.holds("answer");
}

/** A stream's last counts are totals, and may leave out those that did not change. */
function countsOf(usage: Json, before: Usage = {}): Usage {
  const cacheRead = asCount(usage.cache_read_input_tokens) ?? before.cacheRead;
  const cacheWrite = asCount(usage.cache_creation_input_tokens) ?? before.cacheWrite;
  const uncached = asCount(usage.input_tokens);
  return {
    input: uncached === undefined ? before.input : sum(uncached, cacheRead, cacheWrite),
    output: asCount(usage.output_tokens) ?? before.output,
    cacheRead,
    cacheWrite,
    cacheWriteHour: usageDetailsOf(usage).cacheWriteHour ?? before.cacheWriteHour,
    reasoning: asCount(asObject(usage.output_tokens_details).thinking_tokens) ?? before.reasoning,
  };
}

function readUsage(usage: unknown, reply: ModelReply): void {
  if (!isObject(usage)) return;
  reply.usage = countsOf(usage, reply.usage);
  if (!usage.iterations) return;
  reply.compaction = undefined;
  for (const iteration of objectsIn(usage.iterations)) {
    if (iteration.type === "compaction") reply.compaction = addUsage(countsOf(iteration), reply.compaction);
    else if (iteration.type === "fallback_message") switchTo(iteration.model, reply);
  }
}

function read(message: Json, reply: ModelReply): void {
  reply.id = message.id;
  reply.model = message.model;
  reply.choice(0, message.stop_reason);
  reply.text(message.content);
  for (const block of objectsIn(message.content)) readBlock(block, reply);
  // Where a turn can be resumed, the block that was cut off is kept apart.
  if (objectsIn(message.incomplete_content).some(({ text }) => text)) reply.holds("answer");
  readUsage(message.usage, reply);
}

function readChunk(event: Json, reply: ModelReply): void {
  switch (event.type) {
    case "content_block_delta": {
      const delta = asObject(event.delta);
      reply.text(delta.text);
      reply.wrote(delta.thinking, "reasoning");
      reply.wrote(delta.partial_json, "arguments");
      break;
    }
    case "error":
      reply.error ??= event.error ?? event;
      break;
    case "content_block_start":
      readBlock(asObject(event.content_block), reply);
      break;
    case "message_start":
      read(asObject(event.message), reply);
      break;
    case "message_delta":
      reply.choice(0, asObject(event.delta).stop_reason);
      readUsage(event.usage, reply);
  }
}

export const anthropic: Format = {
  operation: "chat",
  request: (body): ModelRequest => ({
    model: body.model,
    maxTokens: body.max_tokens,
    temperature: body.temperature,
    topP: body.top_p,
    toolChoiceForced: forcesTool(body.tool_choice),
    prompt: [body.messages, body.system, body.thread, body.tools],
  }),
  recognizes: (body) => body.type === "message" || "stop_reason" in body,
  read,
  readChunk,
  // A tool's input is parsed as far as it got, so only the stop reason says that it is whole.
  hasUnfinishedToolCall: (body) => !body.stop_reason && objectsIn(body.content).at(-1)?.type === "tool_use",
};
