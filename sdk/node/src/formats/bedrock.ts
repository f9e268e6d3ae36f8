import { asCount, asObject, isObject, type Json } from "../../../../lib/base/values";
import type { ModelReply } from "../reply";
import { anthropic } from "./anthropic";
import { type Format, objectsIn } from "./format";
import { openAiChat } from "./openai-chat";

/** Node's Bedrock client is not watched, so only its whole replies are read, for `nextStep`. */
type ReplyFormat = Pick<Format, "recognizes" | "read">;

const GUARDRAIL = "amazon-bedrock-guardrailAction";

/** A block has one key. One that we don't know may be an answer. */
function readBlock(block: Json, reply: ModelReply): void {
  const { text, toolUse, reasoningContent, toolResult } = block;
  if (text !== undefined) reply.text(text);
  else if (isObject(toolUse)) {
    // Bedrock runs a `server_tool_use` itself.
    if (toolUse.type !== "server_tool_use") reply.toolCall(toolUse.name, toolUse.toolUseId);
  } else if (Object.keys(block).length && !reasoningContent && !toolResult) reply.holds("answer");
}

export const bedrockConverse: ReplyFormat = {
  recognizes: (body) => "stopReason" in body && "output" in body,
  read(body, reply): void {
    reply.choice(0, body.stopReason);
    for (const block of objectsIn(asObject(asObject(body.output).message).content)) readBlock(block, reply);
    reply.usage = { output: asCount(asObject(body.usage).outputTokens) };
  },
};

/** Titan, Mistral and Cohere list their completions, and Llama's reply is one. */
const completionsOf = (body: Json): Json[] =>
  objectsIn(body.results ?? body.outputs ?? body.generations ?? body.choices ?? body);
const textOf = (sent: Json): unknown => sent.outputText ?? sent.generation ?? sent.completion ?? sent.text;
const finishOf = (sent: Json): unknown => sent.completionReason ?? sent.finish_reason ?? sent.stop_reason;

function readCompletions(body: Json, reply: ModelReply): void {
  for (const [position, completion] of completionsOf(body).entries()) {
    reply.choice(position, finishOf(completion));
    reply.text(textOf(completion));
    for (const call of objectsIn(completion.tool_calls)) reply.toolCall(call.name, undefined);
  }
}

/** InvokeModel, where each maker's model keeps a format of its own. It recognizes those that no other reads as well. */
export const bedrockInvoke: ReplyFormat = {
  recognizes: (body) =>
    GUARDRAIL in body ||
    completionsOf(body).some(
      (sent) => finishOf(sent) && !(body.choices && sent.finish_reason) && (textOf(sent) ?? sent.message) !== undefined,
    ),
  read(body, reply): void {
    if (body.choices) {
      const choices = completionsOf(body).map((choice) => ({ ...choice, finish_reason: finishOf(choice) }));
      openAiChat.read({ ...body, choices }, reply);
    } else if (bedrockConverse.recognizes(body)) bedrockConverse.read(body, reply);
    else if (body.content) anthropic.read(body, reply);
    else readCompletions(body, reply);
    // As a choice of its own, so that the model's finish word cannot replace it.
    if (body[GUARDRAIL] === "INTERVENED") reply.choice(GUARDRAIL, "INTERVENED");
  },
};

/** The model's own reply, where this is the client's result for InvokeModel. */
export function invokedBody({ body, $metadata }: Json): Json | undefined {
  return $metadata && body instanceof Uint8Array ? asObject(new TextDecoder().decode(body)) : undefined;
}

export function isBedrockStream(result: Json): boolean {
  const events = "$metadata" in result && (result.stream ?? result.body);
  return isObject(events) && Symbol.asyncIterator in events;
}
