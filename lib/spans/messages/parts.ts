import { asObject, asText, isObject, type Json } from "@/lib/base/values";
import type { MessagePart } from "../types";

/** A part of a message while it is in memory. `value` is turned into text only if content is captured. */
export interface Part {
  /** `media` is an answer that is not text; `hidden` is one whose content the sender left out. */
  type: MessagePart["type"] | "media" | "hidden";
  value?: unknown;
  name?: string;
  id?: string;
}

const PLACEHOLDERS = new Set(["__REDACTED__", "redacted-by-litellm", "<elided>"]);

/** The names that conventions and providers give each type of part. */
const TYPES: Record<string, string> = {
  text: "text input_text output_text",
  reasoning: "reasoning thinking redacted_thinking summary_text reasoning_text reasoningContent",
  refusal: "refusal",
  tool_call: `tool_call tool-call tool_use toolUse function function_call custom_tool_call computer_call local_shell_call
    shell_call apply_patch_call mcp_approval_request`,
  tool_result: "tool_call_response tool-result tool_result toolResult function_call_output",
  other: "custom step-start",
};

const TYPE_BY_NAME = new Map(
  Object.entries(TYPES).flatMap(([type, names]) => names.split(/\s+/).map((name) => [name, type] as const)),
);

export function textPart(value: unknown): Part {
  const hidden = value === undefined || PLACEHOLDERS.has(value as string);
  return hidden ? { type: "hidden" } : { type: "text", value };
}

export function toolCallPart(call: Json): Part {
  const inner = isObject(call.function) ? call.function : call;
  const id = asText(call.call_id ?? call.toolCallId ?? call.toolUseId ?? call.id ?? call.ref);
  // A tool that the provider ran is no request to the application.
  const ranByProvider =
    call.providerExecuted === true ||
    call.builtin === true ||
    /^(?:srv|mcp)toolu_/.test(id ?? "") ||
    asObject(call.environment).type === "container_reference";
  return {
    type: ranByProvider ? "media" : "tool_call",
    name: asText(inner.name ?? inner.toolName),
    id,
    value: inner.arguments ?? inner.input ?? inner.args,
  };
}

/** Gemini, Bedrock and Genkit name a part by its only key. */
function keyedPart(part: Json): Part {
  const call = part.functionCall ?? part.function_call ?? part.toolUse ?? part.toolRequest;
  if (isObject(call)) return toolCallPart(call);
  const result = part.functionResponse ?? part.function_response ?? part.toolResult ?? part.toolResponse;
  if (result) return { type: "tool_result", value: result };
  if (part.thought === true || part.reasoningContent || typeof part.reasoning === "string")
    return { type: "reasoning", value: part.text ?? part.reasoningContent ?? part.reasoning };
  return typeof part.text === "string" ? textPart(part.text) : { type: "media" };
}

export function readPart(part: unknown): Part {
  if (!isObject(part)) return textPart(part);
  if (typeof part.type !== "string") return keyedPart(part);
  switch (TYPE_BY_NAME.get(part.type)) {
    case "text":
      return textPart(part.content ?? part.text);
    case "reasoning":
      return { type: "reasoning", value: part.content ?? part.text ?? part.thinking ?? part.summary };
    case "refusal":
      return { type: "refusal", value: part.content ?? part.refusal };
    case "tool_call":
      return toolCallPart(part);
    case "tool_result":
      return {
        type: "tool_result",
        name: asText(part.name ?? part.toolName),
        id: asText(part.id ?? part.toolCallId),
        value: part.response ?? part.result ?? part.output ?? part.content,
      };
    case "other":
      return { type: "other" };
    default:
      return { type: "media", name: part.type, value: part.type === "error" ? part.content : undefined };
  }
}
