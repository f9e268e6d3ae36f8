import { cleanText } from "@/lib/base/text";

const LONGEST_NAME = 200;
const LONGEST_SENTENCE = 1000;

/** What could end the marking or the line, hide from a reader, or pass for a tag or a link. */
const UNSAFE = /[`«»\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|<(?![\d =])|(?<=\])\(/gu;

/** With JSON's escapes, so that JSON keeps its meaning. */
export function escaped(text: string): string {
  const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(UNSAFE, (found) => (found === "\n" ? "\\n" : found.split("").map(escapeUnit).join("")));
}

/** Marks text that a sender wrote, or a sentence that holds some. It is one code span, in which Markdown does nothing. */
export function data(text: string | null, longest = LONGEST_NAME): string {
  if (text === null) return "(none)";
  return `\`«${escaped(cleanText(text, longest))}${text.length > longest ? "…" : ""}»\``;
}

export function sentence(text: string): string {
  return data(text, LONGEST_SENTENCE);
}

type Part = string | false | null | undefined | 0;

export function joined(separator: string, ...parts: Part[]): string {
  return parts.filter(Boolean).join(separator);
}

export function paragraphs(...parts: Part[]): string {
  return joined("\n\n", ...parts);
}

/** Nothing, the lead included, without items. */
export function list(lead: string, items: Part[]): string {
  const lines = items.filter(Boolean).map((item) => `- ${item}`);
  return lines.length > 0 ? joined("\n", lead, ...lines) : "";
}
