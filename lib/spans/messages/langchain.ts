import { asList, asObject, asStructure, asText, isObject, type Json } from "@/lib/base/values";
import type { Reply } from "./reply";
import { readTurns, type Turn } from "./turns";

const ROLES: Record<string, string> = { human: "user", ai: "assistant", system: "system", tool: "tool" };
const CLASS_TYPE = /^(Human|AI|System|Tool)Message/;
const FINISH_KEYS = ["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason"];
/** LangChain makes an id up where the provider gave none. */
const OWN_ID = /^(?:lc_)?run-/;
const MAX_DEPTH = 6;

/** A message comes serialised with its class, or as its bare fields. */
function fieldsOf(message: Json): Json {
  if (!isObject(message.kwargs)) return message;
  const type = CLASS_TYPE.exec(asText(asList(message.id).at(-1)) ?? "")?.[1]?.toLowerCase();
  return { ...message.kwargs, type: type ?? message.kwargs.type };
}

function turnsOf(fields: Json, role: string): Turn[] {
  const extra = asObject(fields.additional_kwargs);
  // A tool call that was cut off cannot be parsed, and is listed apart. Anthropic's are among the content too.
  const parsed = [...asList(fields.tool_calls), ...asList(fields.invalid_tool_calls)];
  const calls = parsed.length ? parsed : (extra.tool_calls ?? extra.function_call);
  const isCall = (part: unknown): boolean =>
    isObject(part) && /^(?:tool_use|(?:function|tool)_call)$/.test(`${asText(part.type)}`);
  const content = parsed.length ? asList(fields.content).filter((part) => !isCall(part)) : fields.content;
  const type = asText(fields.type) ?? "";
  const own = Object.hasOwn(ROLES, type) ? ROLES[type] : asText(fields.role);
  return readTurns({ role: own ?? role, content, tool_calls: calls, refusal: extra.refusal }, role);
}

/** The prompt of a chat model's run: one list of messages for each answer wanted. */
export function langChainTurns(messages: unknown): Turn[] {
  return asList(messages)
    .flat()
    .flatMap((message) => (isObject(message) ? turnsOf(fieldsOf(message), "user") : readTurns(message, "user")));
}

function messageReply(from: string, fields: Json, info: Json = {}): Reply {
  const metadata = { ...asObject(fields.additional_kwargs), ...asObject(fields.response_metadata), ...info };
  const word = FINISH_KEYS.map((key) => metadata[key]).find((value) => value !== undefined && value !== null);
  const reason = asText(asObject(metadata.incomplete_details).reason);
  const finish = reason ?? word ?? asObject(metadata.messageStop).stopReason ?? asText(metadata.status);
  const id = asText(metadata.id ?? fields.id);
  return {
    from,
    turns: turnsOf(fields, "assistant"),
    finish: asList(finish),
    statusIncomplete: reason ? true : undefined,
    id: id && !OWN_ID.test(id) ? id : undefined,
  };
}

/** Where the client threw, LangChain makes up a blank message to carry the response's body. */
export function thrownOverBody([generation]: unknown[]): Json | undefined {
  const { body, status_code: status } = asObject(fieldsOf(asObject(asObject(generation).message)).response_metadata);
  return typeof status === "number" && body !== undefined ? asObject(body) : undefined;
}

/** An `LLMResult`: for each prompt, a list of generations. */
export function generationsReply(from: string, generations: unknown[]): Reply | undefined {
  const replies = generations.flat().flatMap((item) => {
    if (!isObject(item)) return [];
    const fields = isObject(item.message) ? fieldsOf(item.message) : { content: item.text };
    return messageReply(from, fields, asObject(item.generation_info ?? item.generationInfo));
  });
  const [first] = replies;
  if (!first || replies.length === 1) return first;
  return {
    ...first,
    turns: replies.flatMap(({ turns = [] }) => turns),
    finish: replies.flatMap(({ finish = [] }) => finish),
  };
}

function lastAnswerIn(value: unknown, depth: number): Json | undefined {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return undefined;
  if (isObject(value)) {
    const fields = fieldsOf(value);
    if ("response_metadata" in fields) return isObject(fields.usage_metadata) ? fields : undefined;
  }
  for (const item of Object.values(value).reverse()) {
    const found = lastAnswerIn(item, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/**
 * The last model's answer among what a chain or a graph's node returned, with its counts. Some handlers strip the finish
 * from a call's own output, and leave it there.
 */
export function relayedReply(from: string, output: unknown): { reply: Reply; usage: Json } | undefined {
  const fields = asText(output)?.includes('"usage_metadata"') ? lastAnswerIn(asStructure(output), 0) : undefined;
  return fields && { reply: messageReply(from, fields), usage: asObject(fields.usage_metadata) };
}
