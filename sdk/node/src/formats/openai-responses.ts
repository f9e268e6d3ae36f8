import { asCount, asObject, asText, isObject, type Json } from "../../../../lib/base/values";
import { usageDetailsOf } from "../../../../lib/outcome/usage-details";
import type { ModelReply } from "../reply";
import { type Format, forcesTool, type ModelRequest, objectsIn } from "./format";

const FOR_THE_APPLICATION = new Set<unknown>([
  "function_call",
  "custom_tool_call",
  "computer_call",
  "local_shell_call",
  "shell_call",
  "apply_patch_call",
  "mcp_approval_request",
]);

/** Work that OpenAI did on the way to an answer. An item of a type we don't know may be an answer. */
const ON_THE_WAY =
  /^(?:reasoning|compaction|mcp_\w+|(?:web|file|tool)_search_\w+|(?:code_interpreter|clock|video_\w+)_call|reasoning_deadline|current_time_reminder|configuration_update|additional_tools|\w+_call_output)$/;

function isToolCall(item: Json): boolean {
  if (item.execution && asText(item.type)?.endsWith("_call")) return item.execution === "client";
  const hosted = item.type === "shell_call" && asObject(item.environment).type === "container_reference";
  return FOR_THE_APPLICATION.has(item.type) && !hosted;
}

function readItem(item: Json, reply: ModelReply): void {
  // A stream sends each item's text again, whole, when the item ends and when the response does.
  reply.nextPart();
  if (isToolCall(item)) {
    reply.toolCall(item.name ?? item.type, item.call_id ?? item.id);
    reply.wrote(item.arguments ?? item.input, "arguments");
  } else if (item.type === "reasoning") {
    for (const part of [...objectsIn(item.summary), ...objectsIn(item.content)]) reply.wrote(part.text, "reasoning");
  } else if (item.type === "message") {
    for (const part of objectsIn(item.content)) {
      if (part.type === "refusal") reply.holds("refusal");
      else if (part.type === "output_text") reply.text(part.text);
      else reply.holds("answer");
    }
  } else if (item.type !== "shell_call" && !ON_THE_WAY.test(asText(item.type) ?? "")) {
    reply.holds("answer");
  }
}

function readIdentity(response: Json, reply: ModelReply): void {
  reply.id ||= response.id;
  reply.model ||= response.model;
}

/** The response completes although its image was withheld. A model that went on has got past that. */
function imageBlock(items: Json[]): Json | undefined {
  const { code, moderation_details } = asObject(items.at(-1)?.error);
  const stage = asText(asObject(moderation_details).moderation_stage);
  return code === "moderation_blocked" ? { code, message: `moderation_stage: ${stage}` } : undefined;
}

function read(response: Json, reply: ModelReply): void {
  const { status, usage } = response;
  readIdentity(response, reply);
  reply.choice(0, (status === "incomplete" && asObject(response.incomplete_details).reason) || status);
  const items = objectsIn(response.output);
  reply.error ??= response.error || imageBlock(items);
  if (status === "incomplete") reply.statusIncomplete = true;
  for (const item of items) readItem(item, reply);
  // The client adds this, with the text of the items above.
  if (!reply.output?.answer) reply.text(response.output_text);
  if (isObject(usage)) {
    reply.usage = {
      ...usageDetailsOf(usage),
      input: asCount(usage.input_tokens),
      output: asCount(usage.output_tokens),
      cacheRead: asCount(asObject(usage.input_tokens_details).cached_tokens),
      reasoning: asCount(asObject(usage.output_tokens_details).reasoning_tokens),
    };
  }
}

function readChunk(event: Json, reply: ModelReply): void {
  switch (event.type) {
    case "response.output_text.delta":
      reply.text(event.delta);
      break;
    case "response.function_call_arguments.delta":
    case "response.custom_tool_call_input.delta":
      reply.wrote(event.delta, "arguments");
      break;
    case "response.reasoning_text.delta":
    case "response.reasoning_summary_text.delta":
      reply.wrote(event.delta, "reasoning");
      break;
    case "response.refusal.delta":
      reply.holds("refusal");
      break;
    case "response.output_item.added":
    case "response.output_item.done":
      readItem(asObject(event.item), reply);
      break;
    case "response.created":
      readIdentity(asObject(event.response), reply);
      break;
    case "response.completed":
    case "response.incomplete":
    case "response.failed":
      read({ status: event.type.slice("response.".length), ...asObject(event.response) }, reply);
      break;
    case "error":
      reply.error ??= event;
  }
}

export const openAiResponses: Format = {
  operation: "chat",
  openAiApi: "responses",
  request: (body): ModelRequest => ({
    model: body.model,
    maxTokens: body.max_output_tokens,
    temperature: body.temperature,
    topP: body.top_p,
    toolChoiceForced: forcesTool(body.tool_choice),
    prompt: [body.input, body.instructions, body.prompt, body.previous_response_id, body.conversation, body.tools],
  }),
  recognizes: (body) => body.object === "response" || "output" in body || "incomplete_details" in body,
  read,
  readChunk,
  hasUnfinishedToolCall: (body) =>
    objectsIn(body.output).some((item) => isToolCall(item) && item.status === "incomplete"),
};
