import { asList, asObject, asText, isObject, type Json } from "@/lib/base/values";
import type { SentUsage } from "@/lib/outcome/usage";
import { usageOfBody } from "./body-usage";
import { generationsReply, thrownOverBody } from "./langchain";
import { readTurns, type Turn } from "./turns";

/** What came back from a call, as far as one attribute tells. */
export interface Reply {
  /** The attribute it was read from. */
  from: string;
  /** Absent when the output was not recorded. */
  turns?: Turn[];
  finish?: unknown[];
  statusIncomplete?: true;
  promptBlocked?: true;
  responsesApi?: true;
  error?: Json;
  /** The provider's id for the response. */
  id?: string;
  /** Given for a response that the sender threw over, and so did not count. */
  usage?: SentUsage;
}

export function replyOfTurns(from: string, turns: Turn[]): Reply {
  return { from, turns, finish: turns.map((turn) => turn.finish).filter((word) => word !== undefined) };
}

/** The ending of a Responses API call: its status, or the reason given under `incomplete`. */
export function responsesEnding(from: string, status: unknown, details: unknown, error: unknown): Reply {
  const reason = status === "incomplete" ? asText(asObject(details).reason) : undefined;
  return {
    from,
    finish: [reason ?? status],
    statusIncomplete: reason ? true : undefined,
    responsesApi: true,
    error: status === "failed" && error ? asObject(error) : undefined,
  };
}

/** Gemini's `promptFeedback`, if it names a block. */
export function promptBlock(from: string, feedback: unknown): Reply | undefined {
  const { blockReason, block_reason } = asObject(feedback);
  const reason = asText(blockReason ?? block_reason);
  if (!reason || reason.toUpperCase().endsWith("UNSPECIFIED")) return undefined;
  return { from, finish: [reason], promptBlocked: true };
}

function choicesReply(from: string, choices: unknown[]): Reply {
  const objects = choices.filter(isObject);
  return {
    from,
    turns: objects.flatMap((choice) => readTurns(choice.message ?? choice.content ?? choice.text, "assistant")),
    finish: objects.map((choice) => nativeFinish(choice) ?? choice.finish_reason ?? choice.finishReason ?? ""),
  };
}

/** Gateways fold many endings into `stop`, and some pass the provider's own word along. */
function nativeFinish(choice: Json): string | undefined {
  if (choice.finish_reason !== "stop") return undefined;
  return asText(choice.native_finish_reason ?? asObject(choice.provider_specific_fields).native_finish_reason);
}

function providerReply(from: string, body: Json): Reply | undefined {
  if (Array.isArray(body.choices)) return choicesReply(from, body.choices);
  const blocked = promptBlock(from, body.promptFeedback ?? body.prompt_feedback);
  if (blocked) return blocked;
  if (Array.isArray(body.candidates)) return choicesReply(from, body.candidates);
  if (Array.isArray(body.output) && typeof body.status === "string") {
    const ending = responsesEnding(from, body.status, body.incomplete_details, body.error);
    return { ...ending, turns: readTurns(body.output, "assistant") };
  }
  if (Array.isArray(body.content) && "stop_reason" in body) {
    return { from, turns: readTurns({ content: body.content }, "assistant"), finish: [body.stop_reason ?? ""] };
  }
  if (isObject(body.output) && "stopReason" in body) {
    return { from, turns: readTurns(body.output.message, "assistant"), finish: asList(body.stopReason) };
  }
  if (isObject(body.message) && typeof body.done_reason === "string") {
    return { from, turns: readTurns(body.message, "assistant"), finish: [body.done_reason] };
  }
  return undefined;
}

/** LangChain, AutoGen and ADK have shapes of their own. LlamaIndex and smolagents keep the provider's response beside theirs. */
function frameworkReply(from: string, body: Json): Reply | undefined {
  if (Array.isArray(body.generations) && Array.isArray(body.generations[0])) {
    const response = thrownOverBody(body.generations[0]);
    if (!response) return generationsReply(from, body.generations);
    const reply = providerReply(from, response);
    return reply && { ...reply, id: asText(response.id), usage: usageOfBody(response) };
  }
  if (typeof body.finish_reason === "string" && typeof body.cached === "boolean") {
    const message = Array.isArray(body.content) ? { tool_calls: body.content } : { content: body.content };
    return { from, turns: readTurns(message, "assistant"), finish: [body.finish_reason] };
  }
  if (isObject(body.content) && Array.isArray(body.content.parts) && body.finish_reason) {
    return { from, turns: readTurns(body.content, "assistant"), finish: [body.finish_reason] };
  }
  // After a stream this is only the last chunk, which does not hold the answer.
  const whole = isObject(body.raw) && body.raw.object !== "chat.completion.chunk" && !body.delta;
  return whole && ("role" in body || "message" in body) ? providerReply(from, asObject(body.raw)) : undefined;
}

/** Reads a whole response body. Gives undefined for anything else, such as a JSON answer. */
export function readResponseBody(from: string, sent: unknown): Reply | undefined {
  // The Agents SDK records a list of one response.
  const body = Array.isArray(sent) && sent.length === 1 && isObject(sent[0]) && sent[0].object ? sent[0] : sent;
  if (!isObject(body)) return undefined;
  const reply = providerReply(from, body);
  if (!reply) return frameworkReply(from, body);
  const id = asText(body.id ?? body.responseId ?? body.response_id);
  // The Agents SDK gives every response that it converts the same id.
  if (id && id !== "__fake_id__") reply.id = id;
  return reply;
}
