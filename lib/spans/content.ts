import { cleanText, toText } from "@/lib/base/text";
import type { Part } from "./messages/parts";
import type { Turn } from "./messages/turns";
import type { Message, MessagePart, SpanContent } from "./types";

/** In characters, for each span or log record. */
export const CONTENT_CAPS = { input: 32_000, output: 32_000, errorMessage: 2_000 };

/** Charged for each part, so that a great many empty ones are capped too. */
const PART_COST = 20;
const MAX_NAME_LENGTH = 64;
const GAP = "\n[…]\n";

interface Budget {
  left: number;
  capped: boolean;
}

/** Takes from the middle: the start says what was asked, and the end is where a cut-off shows. */
function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return cleanText(text, maxLength);
  const half = Math.max(0, Math.floor((maxLength - GAP.length) / 2));
  return cleanText(text, half) + GAP + cleanText(text.slice(text.length - half), half);
}

function storedPart(part: Part, role: string, budget: Budget): MessagePart | undefined {
  const text = toText(part.value);
  if (part.type === "hidden" || (!text && !part.name)) return undefined;
  budget.left -= PART_COST;
  if (text.length > budget.left) budget.capped = true;
  if (budget.left <= 0) return undefined;

  const type = part.type === "media" ? "other" : role === "tool" && part.type === "text" ? "tool_result" : part.type;
  const stored: MessagePart = { type, text: shorten(text, budget.left) };
  if (part.name) stored.name = cleanText(part.name, MAX_NAME_LENGTH);
  budget.left -= stored.text.length;
  return stored;
}

/** Spends the budget on the latest messages first: they are the ones that the call answered. */
function storedMessages(turns: Turn[], budget: Budget): Message[] {
  const messages: Message[] = [];
  for (const { role, parts } of turns.toReversed()) {
    const kept = parts.toReversed().flatMap((part) => storedPart(part, role, budget) ?? []);
    if (kept.length) messages.push({ role: cleanText(role, MAX_NAME_LENGTH), parts: kept.reverse() });
  }
  return messages.reverse();
}

/** The conversation as it is stored with capture on, or undefined if there is none. */
export function captureContent(input: Turn[], output: Turn[], errorMessage?: string): SpanContent | undefined {
  const inputBudget = { left: CONTENT_CAPS.input, capped: false };
  const outputBudget = { left: CONTENT_CAPS.output, capped: false };
  const content: SpanContent = {
    input: storedMessages(input, inputBudget),
    output: storedMessages(output, outputBudget),
  };
  if (errorMessage) content.errorMessage = cleanText(errorMessage, CONTENT_CAPS.errorMessage);
  if (inputBudget.capped || outputBudget.capped || (errorMessage?.length ?? 0) > CONTENT_CAPS.errorMessage)
    content.capped = true;
  return content.input.length || content.output.length || content.errorMessage ? content : undefined;
}
