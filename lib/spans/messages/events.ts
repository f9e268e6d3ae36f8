import { asList, asObject, asStructure, asText, isObject, type Json } from "@/lib/base/values";
import { OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import { textPart } from "./parts";
import { type Reply, replyOfTurns } from "./reply";
import { readPrompt, readTurns, type Turn } from "./turns";

const DETAILS_EVENT = "gen_ai.client.inference.operation.details";
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** A span event or a log record. */
interface NamedEvent {
  name: string;
  attributes: Json;
}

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

/** The first generation's answer: messages as JSON, or plain text. */
export function completionReply(from: string, value: unknown): Reply | undefined {
  const messages = asStructure(value);
  // An answer may itself be JSON, and even an empty list.
  if (asList(messages).some((item) => isObject(item) && "role" in item)) return outputMessagesReply(messages, from);
  return asText(value) ? replyOfTurns(from, readTurns(value, "assistant")) : undefined;
}

/** Senders that cannot give an event a body put it in one attribute, as JSON. */
function bodyOf(fields: Json): Json {
  const packed = fields["gen_ai.event.content"];
  return packed === undefined ? fields : asObject(packed);
}

/** Strands writes a message's blocks as JSON text; the conventions write an object, and Google its own `content`. */
function choiceTurns({ message, content, tool_calls }: Json): Turn[] | undefined {
  if (message === undefined && isObject(content)) return readTurns(content, "assistant");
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
  if (name === "gen_ai.choice") {
    const choice = bodyOf(fields);
    return { from: name, turns: choiceTurns(choice), finish: asList(choice.finish_reason) };
  }
  if (name === "gen_ai.content.completion") return completionReply(name, fields["gen_ai.completion"]);
  if (name !== DETAILS_EVENT) return undefined;
  const reply = outputMessagesReply(fields[OUTPUT_ATTRIBUTE], name);
  const finish = fields["gen_ai.response.finish_reasons"];
  return finish ? { from: name, turns: reply?.turns, finish: asList(asStructure(finish) ?? finish) } : reply;
}

export function eventPrompt(name: string, fields: Json): PromptSource | undefined {
  if (name === DETAILS_EVENT) {
    const system = fields["gen_ai.system_instructions"];
    return promptOf(fields["gen_ai.input.messages"] ?? (system ? [] : undefined), system);
  }
  if (name === "gen_ai.content.prompt") return promptOf(fields["gen_ai.prompt"]);
  const role = MESSAGE_EVENT.exec(name)?.[1];
  if (!role) return undefined;
  const { content, tool_calls } = bodyOf(fields);
  if ((content ?? tool_calls) === undefined) return undefined;
  const turns = (): Turn[] => {
    const blocks = asStructure(content);
    if (isObject(content) && "parts" in content) return readTurns(content, role);
    return readTurns({ role, content: Array.isArray(blocks) ? blocks : content, tool_calls }, role);
  };
  return { raw: [{ role, content, tool_calls }], turns };
}

export function promptOfEvents(events: NamedEvent[]): PromptSource | undefined {
  const prompts = events.flatMap(({ name, attributes }) => eventPrompt(name, attributes) ?? []);
  if (prompts.length < 2) return prompts[0];
  return { raw: prompts.flatMap((prompt) => prompt.raw), turns: () => prompts.flatMap((prompt) => prompt.turns()) };
}

/** One event is sent for each choice. */
export function replyOfEvents(events: NamedEvent[]): Reply | undefined {
  const replies = events.flatMap(({ name, attributes }) => eventReply(name, attributes) ?? []);
  const [first] = replies;
  if (!first || replies.length === 1) return first;
  const recorded = replies.some((reply) => reply.turns);
  return {
    from: first.from,
    turns: recorded ? replies.flatMap((reply) => reply.turns ?? []) : undefined,
    finish: replies.flatMap((reply) => reply.finish ?? []),
  };
}
