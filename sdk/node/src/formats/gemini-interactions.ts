import { asCount, asObject, asText, isObject, type Json } from "../../../../lib/base/values";
import { usageDetailsOf } from "../../../../lib/outcome/usage-details";
import type { ModelReply } from "../reply";
import { type Format, forcesTool, type ModelRequest, objectsIn, sum } from "./format";

const MEDIA = new Set<unknown>(["image", "audio", "video", "document"]);

function readContent(content: Json, reply: ModelReply): void {
  if (content.type === "text") reply.text(content.text);
  else if (content.type === "arguments_delta") reply.wrote(content.arguments, "arguments");
  else if (MEDIA.has(content.type)) reply.holds("answer");
}

function readStep(step: Json, reply: ModelReply): void {
  reply.nextPart();
  if (step.type === "function_call") reply.toolCall(step.name, step.id);
  if (step.type === "model_output") for (const content of objectsIn(step.content)) readContent(content, reply);
}

function read(interaction: Json, reply: ModelReply): void {
  const { status, usage } = interaction;
  const steps = objectsIn(interaction.steps);
  reply.id ||= interaction.id;
  reply.model ||= interaction.model;
  reply.choice(0, status);
  reply.continuationToken ??= asText(interaction.continuation_token);
  if (status === "failed") reply.error ??= objectsIn(interaction.errors)[0];
  // The steps can include the earlier turns.
  const turn = steps.findLastIndex(({ type }) => type === "user_input" || type === "function_result") + 1;
  for (const step of steps.slice(turn)) readStep(step, reply);
  if (isObject(usage)) {
    reply.usage = {
      ...usageDetailsOf(usage),
      input: sum(usage.total_input_tokens, usage.total_tool_use_tokens),
      output: sum(usage.total_output_tokens, usage.total_thought_tokens),
      cacheRead: asCount(usage.total_cached_tokens),
      reasoning: asCount(usage.total_thought_tokens),
    };
  }
}

function readChunk(event: Json, reply: ModelReply): void {
  switch (event.event_type) {
    case "step.delta":
      readContent(asObject(event.delta), reply);
      break;
    case "step.start":
      readStep(asObject(event.step), reply);
      break;
    case "interaction.created":
      read({ ...asObject(event.interaction), status: undefined }, reply);
      break;
    case "interaction.completed":
      read(asObject(event.interaction), reply);
      break;
    case "interaction.status_update":
      if (event.status !== "in_progress") read(event, reply);
      break;
    case "error":
      reply.error ??= event.error ?? event;
  }
}

function request(body: Json): ModelRequest {
  const config = asObject(body.generation_config);
  return {
    model: body.model ?? body.agent,
    maxTokens: config.max_output_tokens,
    temperature: config.temperature,
    topP: config.top_p,
    toolChoiceForced: forcesTool(config.tool_choice),
    prompt: [body.input, body.system_instruction, body.previous_interaction_id, body.safety_settings, body.tools],
  };
}

/** Gemini's Interactions API, whose finish word is its status. */
export const geminiInteractions: Format = {
  operation: "chat",
  request,
  recognizes: (body) => "status" in body && "steps" in body,
  read,
  readChunk,
};
