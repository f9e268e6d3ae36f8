import { hash } from "node:crypto";
import { toText } from "@/lib/base/text";
import type { PromptSource } from "./messages/events";

const HASH_LENGTH = 12;
export const HIDDEN = /REDACTED|redacted-by-|<elided>|\[(?:masked|redacted)\]/;
const HAS_TEXT = /"(?:content|text|input|prompt)": ?(?:"[^"]|\[[^\]])/;

/** An exporter's limit on attribute length clips JSON text, and what is left is often only the system prompt. */
export function isClipped(part: unknown): boolean {
  return typeof part === "string" && /^(?:\[\s*)?\{\s*"/.test(part) && !/[\]}]/.test(part.trimEnd().slice(-1));
}

export function keyedHash(text: string, key: string): string {
  return hash("sha256", key + text, "base64url").slice(0, HASH_LENGTH);
}

/** Equal for equal prompts, and useless without the key. Hidden prompts all look alike, so they get no hash. */
export function promptHash(prompt: PromptSource, key: string): string | undefined {
  let text = "";
  for (const part of prompt.raw) text += `\n${toText(part)}`;
  if (!HAS_TEXT.test(text) || HIDDEN.test(text) || prompt.raw.some(isClipped)) return undefined;
  return keyedHash(text, key);
}
