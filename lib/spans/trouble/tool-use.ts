import { toText } from "@/lib/base/text";
import { asStructure, isObject } from "@/lib/base/values";
import { readPythonLiteral } from "../messages/python-literal";
import { isClipped, isHidden } from "../prompt-hash";

/** How many equal uses of a tool in a row make a loop. */
export const LOOP_LENGTH = 5;

const NOT_RECORDED = /^"?(?:<not \w+>|N\/A|\*+)?"?$/;
const CALL_ID = /tool_call_id|toolCallId|toolUseId|tool_use_id/;
const CALL_ID_KEY = new RegExp(`^(?:${CALL_ID.source})$`);
/** How Python prints the id in a LangChain `ToolMessage`. */
const PRINTED_CALL_ID = / tool_call_id='[\w-]{1,128}'/;
/** Parsing rounds these, and ids that differ would then be equal. */
const LONG_NUMBERS = /(?<!\w)\d{16,}/g;
/** A tool prints its results in one order, so a long one is not worth parsing. */
const MAX_SORTED_RESULT = 1_024;

function parsed(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return (value.startsWith("{'") ? readPythonLiteral(value) : asStructure(value)) ?? value;
}

/** JSON with sorted keys, also where it is nested as text. */
function canonical(value: unknown, text: string, keptKeys: (keys: string[]) => string[]): string {
  const sorted = (_: string, sent: unknown): unknown => {
    const item = parsed(sent);
    if (!isObject(item)) return item;
    return Object.fromEntries(keptKeys(Object.keys(item).sort()).map((key) => [key, item[key]]));
  };
  try {
    return JSON.stringify(value, sorted) + (text.match(LONG_NUMBERS)?.sort() ?? "");
  } catch {
    // Nested too deeply to print.
    return text;
  }
}

/** A result is often recorded as the message that carries it, whose ids are new each time. */
function withoutMessageIds(keys: string[]): string[] {
  if (!keys.some((key) => CALL_ID_KEY.test(key))) return keys;
  return keys.filter((key) => key !== "id" && !CALL_ID_KEY.test(key));
}

function resultText(result: unknown, text: string): string {
  if (text.length > MAX_SORTED_RESULT && !CALL_ID.test(text)) return text;
  return canonical(typeof result === "string" ? text.replace(PRINTED_CALL_ID, "") : result, text, withoutMessageIds);
}

/** OpenLLMetry records LangChain's metadata, with the step's number, beside the arguments. */
function withoutMetadata(keys: string[]): string[] {
  return keys.includes("input_str") ? ["input_str"] : keys;
}

/** Equal for two uses of a tool with equal arguments and results. Undefined where the arguments were not recorded. */
export function toolUseText(input: unknown, output: unknown): string | undefined {
  const [given, result] = [toText(input), toText(output)];
  // A mask writes the same in place of both.
  if (given === result || NOT_RECORDED.test(given) || isHidden(given) || isClipped(given)) return undefined;
  return `${canonical(input, given, withoutMetadata)}\n${result && resultText(output, result)}`;
}
