// What the stand-in's model says in a drill. Each text starts with a word that no application prints by itself.
import { asObject, asStructure } from "@/lib/base/values";
import type { Turn } from "./provider/stand-in";
import { type Content, unclosed } from "./provider/wire/wire";
import type { ModelRequest, Tool } from "./request";
import { sampleOf } from "./sample";

/** Starts every text that is no answer: one that is cut off, broken off or paused. */
export const FRAGMENT_MARK = "Drillpart";
const FRAGMENT = `${FRAGMENT_MARK} is a made-up reply from the`;
const REFUSAL = "I'm sorry, I can't help with that.";
const ARGUMENT = "drill";
const DEFAULT_LIMIT = 4096;

/** Tells the answer to one call from those to the others, by letters: numbers are left out when outputs are compared. */
export function answerMark(position: number): string {
  return `Drill${[...position.toString().padStart(3, "0")].map((digit) => "bcdfghjklm"[Number(digit)]).join("")}`;
}

const answerText = (position: number): string => `${answerMark(position)} is a made-up reply from the stand-in.`;

/** Whether a word in lower case comes from the stand-in, and so says nothing about the application. */
export const isModelWord = (word: string): boolean => /^(drill\w*|is|a|made|up|reply|from|the|stand|in)$/.test(word);

function textFor({ schema }: ModelRequest, text: string): string {
  if (!schema) return text;
  return JSON.stringify(Object.keys(schema).length > 0 ? sampleOf(schema, text) : { answer: text });
}

function fragmentFor(request: ModelRequest, answer?: string): string {
  const json = answer === undefined ? request.schema && textFor(request, FRAGMENT) : asStructure(answer) && answer;
  if (typeof json !== "string" || !json) return FRAGMENT;
  const open = unclosed(json);
  return open.includes(FRAGMENT_MARK) ? open : `${open} ${FRAGMENT}`;
}

interface Cue {
  turn: Turn;
  /** The request's place in its run, from 0. */
  position: number;
  /** The tool to call, and whether its arguments are the answer. */
  tool?: Tool & { isAnswer: boolean };
  /** The user's own text for a normal answer. */
  answer?: string;
}

export function linesFor(request: ModelRequest, { turn, position, tool, answer }: Cue): Content {
  const isWhole = turn === "stop" || turn === "tool_call";
  const filling = !tool?.isAnswer ? ARGUMENT : isWhole ? answerText(position) : FRAGMENT;
  const given = tool?.isAnswer ? asStructure(answer) : undefined;
  return {
    text: isWhole ? (answer ?? textFor(request, answerText(position))) : fragmentFor(request, answer),
    refusal: REFUSAL,
    tool: tool?.name ?? "",
    arguments: asObject(given ?? sampleOf({ type: "object", ...tool?.schema }, filling)),
    limit: request.limit || DEFAULT_LIMIT,
    model: request.model,
    note: "lastword drill",
  };
}
