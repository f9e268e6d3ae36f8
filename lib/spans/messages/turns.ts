import { asList, asStructure, asText, isObject, type Json } from "@/lib/base/values";
import { type Part, readPart, textPart, toolCallPart } from "./parts";

/** One message, whichever convention or provider shaped it. */
export interface Turn {
  role: string;
  parts: Part[];
  finish?: unknown;
}

function isMessage(item: Json): boolean {
  if (item.type !== undefined && item.type !== "message" && item.role === undefined) return false;
  return "role" in item || "parts" in item || "content" in item || "tool_calls" in item;
}

function readTurn(item: unknown, role: string): Turn {
  // The Responses API lists tool calls and reasoning beside its messages.
  if (!isObject(item) || !isMessage(item)) return { role, parts: [readPart(item)] };
  const parts = asList(item.parts ?? item.content).map(readPart);
  if (asText(item.refusal)) parts.push({ type: "refusal", value: item.refusal });
  if (item.audio) parts.push({ type: "media", name: "audio" });
  for (const call of asList(item.tool_calls ?? item.function_call)) {
    if (isObject(call)) parts.push(toolCallPart(call));
  }
  return { role: asText(item.role) ?? role, parts, finish: item.finish_reason };
}

/** Reads a message, a list of messages or parts, or plain text. */
export function readTurns(value: unknown, role: string): Turn[] {
  return asList(value).map((item) => readTurn(item, role));
}

/** Reads a prompt: messages, a whole request body, or plain text, as it is or as JSON. */
export function readPrompt(value: unknown, role = "user"): Turn[] {
  const body = asStructure(value);
  if (body === undefined) return value === undefined || value === null ? [] : [{ role, parts: [textPart(value)] }];
  if (!isObject(body)) return readTurns(body, role);
  const messages = body.messages ?? body.contents ?? body.input ?? body.prompt;
  if (messages === undefined) return isMessage(body) ? readTurns(body, role) : [{ role, parts: [textPart(value)] }];
  const config = isObject(body.config) ? body.config : {};
  return [
    ...readTurns(body.system ?? body.instructions ?? config.system_instruction, "system"),
    ...readTurns(messages, role),
  ];
}
