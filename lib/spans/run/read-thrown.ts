import { asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import {
  isSignal,
  MAX_OPENING_LENGTH,
  SIGNALS,
  type Signal,
  signalOfClass,
  signalOfMessage,
} from "@/lib/outcome/signals";
import { agentsSdkError } from "../agents-sdk-error";
import type { SpanError } from "../span-error";

/** An interrupt's class comes after its payload, which can be long. */
const MAX_SEARCHED_LENGTH = 100_000;

/** What senders put before the message: the Agents SDK's label, then a class as Node or Python prints it. */
const LABEL = /^Error in agent run: \{["']error["']: ?["']/;
const LEADING_CLASS = /^([\w.]{1,120})(?:: |\(["']?|$)/;
/** A stack trace names the class at the start of a line. Elsewhere the word may be a quotation. */
const CLASS_IN_STACK = /^(?:\w{1,40}\.){0,6}(\w{1,64})(?::|$)/gm;

/** OpenAI's client for Node throws whatever the schema's library does, so only the place tells. */
const OPENAI_PARSER = /^ {4}at parseResponseFormat \(/m;

function signalOfOpening(message: string): Signal | undefined {
  const opening = message.slice(0, MAX_OPENING_LENGTH).replace(LABEL, "");
  const [prefix = "", name] = LEADING_CLASS.exec(opening) ?? [];
  const rest = opening.slice(prefix.length).replace(/["']\}$/, "");
  return signalOfClass(name) ?? signalOfMessage(opening) ?? signalOfMessage(rest);
}

/** Python prints the errors that led to this one too, and any of them may be vague. */
function signalInStack(message: string): Signal | undefined {
  if (OPENAI_PARSER.test(message.slice(0, MAX_SEARCHED_LENGTH))) return "unparsed";
  for (const [, name] of message.slice(0, MAX_SEARCHED_LENGTH).matchAll(CLASS_IN_STACK)) {
    const signal = signalOfClass(name);
    if (signal && !SIGNALS[signal].vague) return signal;
  }
  return undefined;
}

/** What a span threw, if anything. Interrupts are recorded on spans whose status is OK, so the event alone counts. */
export function thrownSignal(span: OtlpSpan, error: SpanError | undefined): Signal | undefined {
  const event = span.events.findLast(({ name }) => name === "exception")?.attributes;
  const labelled = agentsSdkError(span);
  const failed = (error !== undefined && !error.soft) || labelled !== undefined;
  if (!error && !event && !failed) return undefined;

  const names = [...(error?.names ?? []), event?.["exception.type"]];
  const messages = [error?.message, asText(event?.["exception.message"]), labelled?.label, labelled?.detail].filter(
    (text) => text !== undefined,
  );
  // A Python class is exact, and its traceback also names errors that were handled on the way.
  const isExact = /\./.test(asText(event?.["exception.type"]) ?? "");
  // Our SDKs send no message, so they read it themselves.
  const stated = span.attributes["lastword.signal"];
  const signal =
    (isSignal(stated) ? stated : undefined) ??
    names.map(signalOfClass).find(Boolean) ??
    messages.map(signalOfOpening).find(Boolean) ??
    (isExact ? undefined : messages.map(signalInStack).find(Boolean));
  if (failed) return signal ?? "error";
  return signal && !SIGNALS[signal].vague ? signal : undefined;
}
