/** Makes text safe for Postgres and JSON: at most `maxLength` UTF-16 units, with U+FFFD for a NUL or a lone surrogate. */
export function cleanText(text: string, maxLength: number): string {
  let capped = text;
  if (text.length > maxLength) {
    const splitsPair = (text.codePointAt(maxLength - 1) ?? 0) > 0xffff;
    capped = text.slice(0, splitsPair ? maxLength - 1 : maxLength);
  }
  if (capped.includes("\0")) capped = capped.replaceAll("\0", "\uFFFD");
  return capped.toWellFormed();
}

/** Text as it is, and anything else as JSON. A value nested too deeply to print gives no text. */
export function toText(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return value === null ? "" : (JSON.stringify(value) ?? "");
  } catch {
    return "";
  }
}
