import { asList, asObject, asStructure, asText, type Json } from "@/lib/base/values";
import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import { isShortCode } from "@/lib/outcome/fields";
import { worstFinish } from "@/lib/outcome/finish-words";
import { endsInRepetition } from "@/lib/outcome/repetition";
import type { SpanFacts } from "../facts";
import type { PromptSource } from "../messages/events";
import type { Reply } from "../messages/reply";
import type { Turn } from "../messages/turns";
import { keyedHash, promptHash } from "../prompt-hash";
import type { Observation } from "../senders/sender";
import type { SpanError } from "../span-error";
import type { ContentPolicy } from "../types";
import { addPromptFacts } from "./prompt-steps";
import { rejectionIn, rejectionOfClass } from "./rejections";
import { toolUseText } from "./tool-use";

/** The cut falls in the last thing written: the answer, a tool's arguments, or reasoning. */
function turnRepeats({ parts }: Turn): boolean {
  const text = asText(parts.findLast(({ value }) => asText(value))?.value);
  return text !== undefined && endsInRepetition(text);
}

/** Most answers end well, and need not be read. Some senders say so of every stream, so the count is checked too. */
function endedWell({ finish, provider, stated, usage, maxTokens }: SpanFacts): boolean {
  const ending = stated?.finish_normalized ?? worstFinish(finish, provider)?.meaning.finish;
  const isAtLimit = maxTokens !== undefined && (usage?.output ?? 0) >= maxTokens;
  return (ending === "stop" || ending === "tool_calls") && !stated?.truncated && !isAtLimit;
}

/** What the conversation on a call's span or in its log record shows. */
export function addConversationFacts(
  facts: SpanFacts,
  replies: readonly (Reply | undefined)[],
  prompt: PromptSource | undefined,
): void {
  if (
    replies.some((reply) => reply?.turns) &&
    !endedWell(facts) &&
    replies.some((reply) => reply?.turns?.some(turnRepeats))
  )
    facts.repeats = true;
  if (prompt) addPromptFacts(facts, prompt);
}

function drop(facts: SpanFacts, name: string): void {
  facts.droppedFields = [...(facts.droppedFields ?? []), name];
}

function addCallTrouble(facts: SpanFacts, attributes: Attributes, seen: Observation): void {
  addConversationFacts(facts, seen.replies ?? [], seen.prompt);
  const stated = attributes["lastword.repetition"];
  if (stated === true) facts.repeats = true;
  else if (stated !== undefined && stated !== false) drop(facts, "repetition");

  // The AI SDK checks a stream's tool calls before it records them.
  const calls = asText(attributes["ai.response.toolCalls"]);
  if (!calls?.includes('"invalid":true')) return;
  for (const call of asList(asStructure(calls))) {
    const rejection = rejectionOfClass(asObject(asObject(call).error).name);
    if (rejection) facts.ownToolRejected = rejection;
  }
}

function statedHash(facts: SpanFacts, name: string, hash: unknown): string | undefined {
  if (isShortCode(hash)) return hash;
  if (hash !== undefined) drop(facts, name);
  return undefined;
}

function addToolTrouble(facts: SpanFacts, attributes: Attributes, seen: Observation, policy: ContentPolicy): void {
  const input = statedHash(facts, "arguments_hash", attributes["lastword.arguments_hash"]);
  const output = statedHash(facts, "result_hash", attributes["lastword.result_hash"]);
  if (seen.toolRejected) facts.toolRejected = seen.toolRejected;
  if (!input && seen.toolInput === undefined && seen.toolOutput === undefined) return;
  const use = input && output ? `${input}\n${output}` : toolUseText(input ?? seen.toolInput, output ?? seen.toolOutput);
  // A sender may have used no key, so its hashes are hashed again.
  if (use) facts.toolHash = keyedHash(use, policy.hashKey);
  const rejection = rejectionIn(seen.toolOutput, asList(seen.tool?.name));
  if (rejection) facts.toolRejected ??= rejection;
}

/** Pydantic AI leaves the prompt off a failed call, so only its agent's history tells that a later run had the same. */
function addTask(facts: SpanFacts, attributes: Attributes, policy: ContentPolicy): void {
  const history = asList(asStructure(attributes["pydantic_ai.all_messages"])).map(asObject);
  const isAsking = ({ role, parts }: Json): boolean =>
    role === "user" && asList(parts).some((part) => asObject(part).type === "text");
  const asked = history.slice(0, history.findLastIndex(isAsking) + 1);
  const raw = [attributes["gen_ai.system_instructions"] ?? "", asked];
  const hash = asked.length > 0 && promptHash({ raw, turns: () => [] }, policy.hashKey);
  if (hash) facts.promptHash = hash;
}

/** Judges text in memory for loops, repetition and bad tool calls. Only flags and a keyed hash come of it. */
export function addTroubleFacts(
  facts: SpanFacts,
  { attributes, parentSpanId }: OtlpSpan,
  seen: Observation,
  error: SpanError | undefined,
  policy: ContentPolicy,
): void {
  if (seen.kind === "call" || seen.kind === "detail") {
    addCallTrouble(facts, attributes, seen);
    return;
  }
  if (seen.kind === "tool") addToolTrouble(facts, attributes, seen, policy);
  if (facts.kind === "agent" && parentSpanId !== null) addTask(facts, attributes, policy);
  // Mastra records an answer on the step around its call.
  const step = attributes["mastra.model_step.output"];
  if (step && endsInRepetition(asText(asObject(step).text) ?? "")) facts.repeats = true;
  if (!error) return;
  const rejection =
    error.names?.map(rejectionOfClass).find(Boolean) ?? rejectionIn(error.message, asList(seen.tool?.name));
  if (rejection) facts.toolRejected = rejection;
}
