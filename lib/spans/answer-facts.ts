import { cleanText } from "@/lib/base/text";
import { FINISH_ATTRIBUTE, OUTPUT_ATTRIBUTE, type OutputShape } from "@/lib/outcome/evidence";
import { isShortCode } from "@/lib/outcome/fields";
import type { AnswerFacts, SpanFacts, ToolRef } from "./facts";
import type { Part } from "./messages/parts";
import type { Reply } from "./messages/reply";

const MAX_FINISH_WORDS = 8;
const MAX_TOOLS = 32;
const ID_TAIL_LENGTH = 12;
/** What languages print for a missing value. */
const PRINTED_NULLS = new Set(["None", "none", "null", "NULL", "undefined"]);

/** Ids are long and only ever compared, and their random part is at the end. */
export function idTail(id: unknown): string | undefined {
  const tail = typeof id === "string" ? id.slice(-ID_TAIL_LENGTH) : undefined;
  return isShortCode(tail) ? tail : undefined;
}

/** The model writes the name of the tool it wants, so only a short code is safe to keep. */
export function toolRefs(calls: { name?: unknown; id?: unknown }[]): ToolRef[] {
  return calls.slice(-MAX_TOOLS).map(({ name, id }) => {
    const tool: ToolRef = {};
    const tail = idTail(id);
    if (isShortCode(name)) tool.name = name;
    if (tail) tool.id = tail;
    return tool;
  });
}

function finishWords(sent: unknown[]): string[] {
  const words: string[] = [];
  for (const item of sent) {
    const word = typeof item === "number" && Number.isInteger(item) ? String(item) : item;
    if (isShortCode(word) && !PRINTED_NULLS.has(word) && !words.includes(word) && words.push(word) === MAX_FINISH_WORDS)
      break;
  }
  return words;
}

function isAnswer({ type, value }: Part): boolean {
  if (type === "text") return typeof value === "string" ? /\S/.test(value) : value !== null;
  return type === "media" || type === "hidden";
}

function addOutput(facts: AnswerFacts, { from, turns = [] }: Reply): void {
  const output: OutputShape = {};
  let calls: Part[] = [];
  let answered: Set<unknown> | undefined;
  for (const { parts } of turns) {
    for (const part of parts) {
      if (part.type === "tool_call") calls.push(part);
      else if (part.type === "tool_result" && part.id) answered = (answered ?? new Set()).add(part.id);
      else if (part.type === "refusal") output.refusal = true;
      else if (isAnswer(part)) output.answer = true;
    }
  }
  // A span around a whole tool loop also lists the calls that were answered on the way.
  if (answered) {
    calls = calls.filter(({ id }) => !answered.has(id));
    output.answer = true;
  }
  if (calls.length) {
    output.toolCall = true;
    facts.tools = toolRefs(calls);
  }
  facts.output = output;
  // The source is shown only to explain a refusal, a tool call or a blank.
  if (from !== OUTPUT_ATTRIBUTE && (!output.answer || output.toolCall || output.refusal))
    facts.outputFrom = cleanText(from, 64);
}

/** Takes the finish from the first reply that has one, and the output's shape from the first that recorded it. */
export function addAnswerFacts(facts: SpanFacts, replies: readonly (Reply | undefined)[]): void {
  for (const reply of replies) {
    if (!reply) continue;
    if (reply.turns && !facts.output) addOutput(facts, reply);
    if (reply.responsesApi) facts.responsesApi = true;
    if (reply.promptBlocked) facts.promptBlocked = true;
    if (facts.finish || !reply.finish) continue;

    const words = finishWords(reply.finish);
    if (words.length) {
      facts.finish = words;
      if (reply.from !== FINISH_ATTRIBUTE) facts.finishFrom = cleanText(reply.from, 64);
      if (reply.statusIncomplete) facts.statusIncomplete = true;
    } else if (reply.from === FINISH_ATTRIBUTE && !reply.finish.length) {
      facts.blankFinish = "list";
    } else if (reply.finish.includes("")) {
      facts.blankFinish ??= "message";
    }
  }
}
