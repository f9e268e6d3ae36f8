import { createHash, hash } from "node:crypto";
import { toText } from "@/lib/base/text";
import type { PromptSource } from "./messages/events";

const HASH_LENGTH = 12;
const HIDDEN_MARKS = ["REDACTED", "redacted-by-", "<elided>", "[masked]", "[redacted]"];
const HAS_TEXT = /"(?:content|text|input|prompt)": ?(?:"[^"]|\[[^\]])/;
/** LangChain gives a message a new one on each try, and LangGraph on each run. */
const MADE_UP_ID = /"lc_[\da-f-]{36}"|"id": ?"[\da-f-]{36}"\}\}/g;

/** On a long prompt, a search for each mark is several times as fast as one regular expression. */
export function isHidden(text: string): boolean {
  return HIDDEN_MARKS.some((mark) => text.includes(mark));
}

/** An exporter's limit on attribute length clips JSON text, and what is left is often only the system prompt. */
export function isClipped(part: unknown): boolean {
  return typeof part === "string" && /^(?:\[\s*)?\{\s*"/.test(part) && !/[\]}]/.test(part.trimEnd().slice(-1));
}

export function keyedHash(text: string, key: string): string {
  return hash("sha256", key + text, "base64url").slice(0, HASH_LENGTH);
}

/** Equal for equal prompts, and useless without the key. Hidden prompts all look alike, so they get no hash. */
export function promptHash(prompt: PromptSource, key: string): string | undefined {
  const parts = prompt.raw.map(toText);
  if (!parts.some((part) => HAS_TEXT.test(part)) || parts.some(isHidden) || prompt.raw.some(isClipped))
    return undefined;
  // Joining the parts first would copy a long prompt twice.
  const digest = createHash("sha256").update(key);
  for (const part of parts) digest.update("\n").update(part.replace(MADE_UP_ID, ""));
  return digest.digest("base64url").slice(0, HASH_LENGTH);
}
