import { asCount, asObject, type Json } from "../../../../lib/base/values";
import type { ModelReply } from "../reply";
import { type Format, type ModelRequest, objectsIn } from "./format";

function readChunk(chunk: Json, reply: ModelReply): void {
  reply.error ??= chunk.error || undefined;
  if (typeof chunk.done !== "boolean") return;
  const message = asObject(chunk.message);
  reply.model ||= chunk.model;
  reply.choice(0, chunk.done ? chunk.done_reason || "other" : undefined);
  reply.wrote(message.thinking ?? chunk.thinking, "reasoning");
  reply.text(message.content ?? chunk.response);
  if (chunk.image) reply.holds("answer");
  for (const call of objectsIn(message.tool_calls)) reply.toolCall(asObject(call.function).name, call.id);
  if (chunk.done) reply.usage = { input: asCount(chunk.prompt_eval_count), output: asCount(chunk.eval_count) };
}

function read(body: Json, reply: ModelReply): void {
  readChunk(body, reply);
  // It gives up on a model that repeats one token, and sends what it has.
  if (body.done === false) reply.choice(0, "incomplete");
}

/** Ollama's own API for chat. Its streams are lines of JSON. */
export const ollamaChat: Format = {
  operation: "chat",
  request(body): ModelRequest {
    const options = asObject(body.options);
    return {
      model: body.model,
      maxTokens: options.num_predict,
      temperature: options.temperature,
      topP: options.top_p,
      toolChoiceForced: false,
      prompt: [body.system, body.messages ?? body.prompt, body.tools],
    };
  },
  recognizes: (body) => typeof body.done === "boolean" && "model" in body,
  read,
  readChunk,
};

export const ollamaGenerate: Format = { ...ollamaChat, operation: "text_completion" };
