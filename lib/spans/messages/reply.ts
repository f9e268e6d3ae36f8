import { asList, asObject, asText, isObject, type Json } from "@/lib/base/values";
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

/** Reads a provider's whole response body. Gives undefined for anything else, such as a JSON answer. */
export function readResponseBody(from: string, body: unknown): Reply | undefined {
  if (!isObject(body)) return undefined;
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
  return undefined;
}
