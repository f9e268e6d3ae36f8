import { asList, asStructure, isObject } from "@/lib/base/values";
import type { ToolRejection } from "../facts";

/**
 * How frameworks begin to tell the model, or their caller, that they turned a tool call down. A tool may say "not found"
 * of something else, so a captured name must be one that the model asked for.
 */
const WORDINGS: [ToolRejection, RegExp][] = [
  // LangChain and LangGraph
  ["name", /^\S{1,128} is not a valid tool, try /],
  ["arguments", /^(?:Error invoking tool '|Received tool input did not match expected schema)/],
  // LangGraph.js, the OpenAI Agents SDK, Google ADK, Mastra, LlamaIndex and providers' tool runners
  ["name", /^Tool ["'`]?([\w.:-]{1,128})["'`]? not found/],
  // The OpenAI Agents SDK
  ["name", /^Tool not found: \{["']tool_name/],
  ["arguments", /^(?:Invalid JSON input for tool|An error occurred while parsing tool arguments)/],
  // The AI SDK
  ["name", /^Model tried to call unavailable tool '/],
  ["arguments", /^Invalid (?:input|arguments) for tool \S{1,128} /],
  // Mastra
  ["arguments", /^Tool (?:input )?validation failed for /],
  // Pydantic AI
  ["name", /^Unknown tool name: '/],
  ["arguments", /^\d{1,4} validation errors?:\n```json/],
  // Google ADK
  ["name", /^Invoking `[^`]{1,128}` failed as no tool with that name/],
  ["arguments", /^Invoking `[^`]{1,128}` failed (?:as the following mandatory|due to argument validation)/],
  // Strands and smolagents
  ["name", /^Unknown tool:? ([\w.-]{1,128})(?:$|, should be one of)/],
  ["arguments", /^(?:Validation failed for input parameters|Argument \w{1,128} (?:is not in the tool's|has type '))/],
  // CrewAI
  ["name", /^You tried to use the tool \S{1,128} but it doesn't exist/],
  ["arguments", /^Tool '[^']{1,128}' arguments validation failed/],
  // Spring AI
  ["name", /^No ToolCallback found for tool name: /],
  // The Claude Agent SDK
  ["name", /^No such tool available: /],
];

/** Every wording holds one of these, so a prompt without them need not be parsed. */
export const MAY_HOLD_REJECTION =
  /a valid tool|invoking tool|expected schema|not found|for tool|parsing tool|unavailable tool|validation (?:error|failed)|Unknown tool|\(\)` failed|Validation failed|tool's input|has type '|use the tool |such tool|InputValidationError/;

const CLASSES = new Map<string, ToolRejection>([
  ["AI_NoSuchToolError", "name"],
  ["AI_InvalidToolInputError", "arguments"],
  ["AI_InvalidToolArgumentsError", "arguments"],
  ["InvalidToolInputError", "arguments"],
  ["InputValidationError", "arguments"],
  ["ToolInputParsingException", "arguments"],
  ["ToolInvocationError", "arguments"],
  ["AgentToolCallError", "arguments"],
]);

const PREFIX =
  /^(?:<tool_use_error>|An error occurred while running the tool\. Please try again\. |Error executing tool: |Error in agent run: \{["']error["']: ?["']|NOT_FOUND: |([\w.]{1,128}): )/;
const ERROR_NAME = /(?:Error|Exception|Retry)$/;
const HEAD_LENGTH = 400;
const MAX_ENVELOPE_LENGTH = 16_384;
const MAX_DEPTH = 6;

export function rejectionOfClass(name: unknown): ToolRejection | undefined {
  return typeof name === "string" ? CLASSES.get(name.slice(name.lastIndexOf(".") + 1)) : undefined;
}

function rejectionOfText(text: string, asked: readonly unknown[]): ToolRejection | undefined {
  let head = text.slice(0, HEAD_LENGTH).trimStart();
  for (let prefix = PREFIX.exec(head); prefix; prefix = PREFIX.exec(head)) {
    const [whole, name] = prefix;
    if (name && !ERROR_NAME.test(name)) break;
    const named = rejectionOfClass(name);
    if (named) return named;
    head = head.slice(whole.length);
  }
  for (const [rejection, wording] of WORDINGS) {
    const match = wording.exec(head);
    if (match && (!match[1] || !asked.length || asked.includes(match[1]))) return rejection;
  }
  return undefined;
}

/** The text inside the envelopes that senders put around a tool's result. */
function messageOf(result: unknown): unknown {
  let value = result;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const isLong = typeof value === "string" && value.length > MAX_ENVELOPE_LENGTH;
    const [inner] = isLong ? [] : asList(asStructure(value));
    if (!isObject(inner)) break;
    const { message, value: held, error, text, content, kwargs, output, response, result: given } = inner;
    value = message ?? held ?? error ?? text ?? content ?? kwargs ?? output ?? response ?? given;
  }
  return value;
}

/** Reads a tool's result or an error's message. `asked` names the tools that the model asked for, where that is known. */
export function rejectionIn(result: unknown, asked: readonly unknown[] = []): ToolRejection | undefined {
  if (typeof result === "string" && !MAY_HOLD_REJECTION.test(result) && !PREFIX.test(result)) return undefined;
  const message = messageOf(result);
  return typeof message === "string" ? rejectionOfText(message, asked) : undefined;
}
