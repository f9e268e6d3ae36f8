import { OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import { asList, asStructure, asText, isObject, type Json } from "../values";
import { textPart } from "./parts";
import { type Reply, replyOfTurns } from "./reply";
import { readPrompt, readTurns, type Turn } from "./turns";

const DETAILS_EVENT = "gen_ai.client.inference.operation.details";
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** A prompt as recorded, left unparsed until its content is wanted. */
export interface PromptSource {
  /** Equal for equal prompts. */
  raw: unknown[];
  turns(): Turn[];
}

export function promptOf(messages: unknown, system?: unknown): PromptSource | undefined {
  if (messages === undefined || messages === null) return undefined;
  return { raw: [system, messages], turns: () => [...readPrompt(system, "system"), ...readPrompt(messages)] };
}

export function outputMessagesReply(value: unknown, from = OUTPUT_ATTRIBUTE): Reply | undefined {
  const messages = asStructure(value);
  return messages === undefined ? undefined : replyOfTurns(from, readTurns(messages, "assistant"));
}

/** Strands writes a message's blocks as JSON text; the conventions write an object. */
function choiceTurns({ message, tool_calls }: Json): Turn[] | undefined {
  if (typeof message === "string") {
    const blocks = asStructure(message);
    if (Array.isArray(blocks)) return readTurns({ content: blocks }, "assistant");
    return isObject(blocks) && "role" in blocks
      ? readTurns(blocks, "assistant")
      : [{ role: "assistant", parts: [textPart(message)] }];
  }
  const whole: Json = { tool_calls, ...(isObject(message) ? message : {}) };
  // With capture off a choice is sent without its content, which says nothing about the answer.
  const recorded =
    typeof whole.content === "string" || asList(whole.content ?? whole.tool_calls ?? whole.refusal).length;
  return recorded ? readTurns(whole, "assistant") : undefined;
}

/** The answer in a span event or log record, in any of the three generations of the conventions. */
export function eventReply(name: string, fields: Json): Reply | undefined {
  if (name === "gen_ai.choice") return { from: name, turns: choiceTurns(fields), finish: asList(fields.finish_reason) };
  if (name === "gen_ai.content.completion") {
    const text = fields["gen_ai.completion"];
    return (
      outputMessagesReply(text, name) ?? (asText(text) ? replyOfTurns(name, readTurns(text, "assistant")) : undefined)
    );
  }
  if (name !== DETAILS_EVENT) return undefined;
  const reply = outputMessagesReply(fields[OUTPUT_ATTRIBUTE], name);
  const finish = fields["gen_ai.response.finish_reasons"];
  return finish ? { from: name, turns: reply?.turns, finish: asList(asStructure(finish) ?? finish) } : reply;
}

export function eventPrompt(name: string, fields: Json): PromptSource | undefined {
  if (name === DETAILS_EVENT) return promptOf(fields["gen_ai.input.messages"], fields["gen_ai.system_instructions"]);
  if (name === "gen_ai.content.prompt") return promptOf(fields["gen_ai.prompt"]);
  const role = MESSAGE_EVENT.exec(name)?.[1];
  const { content, tool_calls } = fields;
  if (!role || (content ?? tool_calls) === undefined) return undefined;
  const turns = (): Turn[] => {
    const blocks = asStructure(content);
    return readTurns({ role, content: Array.isArray(blocks) ? blocks : content, tool_calls }, role);
  };
  return { raw: [{ role, content, tool_calls }], turns };
}

export function joinPrompts(prompts: PromptSource[]): PromptSource | undefined {
  if (prompts.length < 2) return prompts[0];
  return { raw: prompts.flatMap((prompt) => prompt.raw), turns: () => prompts.flatMap((prompt) => prompt.turns()) };
}

/** One event is sent for each choice. */
export function joinReplies(replies: Reply[]): Reply | undefined {
  const [first] = replies;
  if (!first || replies.length === 1) return first;
  const recorded = replies.some((reply) => reply.turns);
  return {
    from: first.from,
    turns: recorded ? replies.flatMap((reply) => reply.turns ?? []) : undefined,
    finish: replies.flatMap((reply) => reply.finish ?? []),
  };
}
