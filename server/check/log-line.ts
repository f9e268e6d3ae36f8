/**
 * Senders choose the names that are printed. They must not steer a terminal, start a line of their own, or be read as
 * a command by a CI runner: "::name::" at the start of a line, or "##[name]" and "##vso[name]" anywhere in it.
 */
export function logLine(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, "\uFFFD")
    .replace(/^([\s\p{Cf}]*):(?=\p{Cf}*:)/u, "$1: ")
    .replace(/#(?=#)/g, "# ");
}
