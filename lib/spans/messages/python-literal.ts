import { asStructure } from "@/lib/base/values";

// The closing quotes are optional so that a string with no end is scanned once, not once from every quote in it.
const TOKEN = /'([^'\\]*(?:\\.[^'\\]*)*)'?|"([^"\\]*(?:\\.[^"\\]*)*)"?|\b(?:None|True|False)\b/gs;
const ESCAPE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(000[\da-f]{5})|(.))/gs;
const KEYWORDS: Record<string, string> = { None: "null", True: "true", False: "false" };
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const MAX_LENGTH = 1_000_000;

function decodeEscape(_: string, byte?: string, short?: string, long?: string, letter = ""): string {
  const hex = byte ?? short ?? long;
  return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (CONTROLS[letter] ?? letter);
}

function toJson(token: string, single?: string, double?: string): string {
  const text = single ?? double;
  return text === undefined ? (KEYWORDS[token] ?? token) : JSON.stringify(text.replace(ESCAPE, decodeEscape));
}

/** Reads what Python's `repr` prints for dicts and lists of plain values. */
export function readPythonLiteral(value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value.length > MAX_LENGTH ? undefined : asStructure(value.replace(TOKEN, toJson));
}
