import { asList, isObject, type Json } from "../../../../lib/base/values";
import type { ModelReply } from "../reply";

/** What a span says of a request. */
export interface ModelRequest {
  model: unknown;
  maxTokens: unknown;
  temperature: unknown;
  topP: unknown;
  /** The model had to call a tool. */
  toolChoiceForced: boolean;
  /** The parts that make two requests the same one. They are only ever hashed. */
  prompt: unknown[];
}

/** How one API words its requests and replies. Nothing here may assume that a field is present. */
export interface Format {
  /** The value of `gen_ai.operation.name`. */
  operation: string;
  /** The value of `openai.api.type`. */
  openAiApi?: string;
  request(body: Json): ModelRequest;
  recognizes(body: Json): boolean;
  read(body: Json, reply: ModelReply): void;
  readChunk(chunk: Json, reply: ModelReply): void;
  /** The reply holds a tool call that was not written to its end, whatever its finish word says. */
  hasUnfinishedToolCall?(body: Json): boolean;
}

export function objectsIn(value: unknown): Json[] {
  return asList(value).filter(isObject);
}

/** A tool choice is a word or an object with a `type`, and `allowed_tools` has a mode of its own. */
export function forcesTool(choice: unknown): boolean {
  if (!isObject(choice)) return typeof choice === "string" && !["auto", "none", "validated"].includes(choice);
  const mode = choice.mode ?? (isObject(choice.allowed_tools) ? choice.allowed_tools.mode : choice.type);
  return mode === undefined || forcesTool(mode);
}

/** Adds the counts that are present, or gives undefined if none is. */
export function sum(...counts: unknown[]): number | undefined {
  const present = counts.filter((count) => typeof count === "number");
  return present.length ? present.reduce((total, count) => total + count) : undefined;
}
