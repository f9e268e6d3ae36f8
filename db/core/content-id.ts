import { hash } from "node:crypto";

/** An id that every process computes alike for the same text. It has 53 bits, so that it is exact as a number. */
export function contentId(text: string): number {
  const digest = hash("sha256", text, "hex");
  return Number.parseInt(digest.slice(0, 13), 16) * 2 + (digest.charCodeAt(13) & 1);
}
