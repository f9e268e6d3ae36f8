import { cleanText } from "@/lib/base/text";
import { MAX_LABEL_LENGTH } from "@/lib/base/values";
import { withoutIds, withoutLongIds, withoutPlainIds } from "../ids";
import { isBareMethod } from "../route";
import type { DerivedSpan, StoredSpan } from "../types";

/** What follows is a model, whose numbers are no ids. */
const MODEL_CALL = /^(?:chat|text_completion|generate_content|embeddings) \S+$/;

/** The operation that a trace's highest span stands for: the same for every request to one route. */
export function operationOf(span: StoredSpan): string {
  const name = cleanText(span.facts.route ?? span.name, MAX_LABEL_LENGTH);
  if (span.facts.route) return withoutPlainIds(name);
  return MODEL_CALL.test(name) ? name : withoutIds(name);
}

/** Whether the name differs from one request to the next. */
export function hasPassingName(span: StoredSpan): boolean {
  return operationOf(span) !== span.name && !isBareMethod(span.name);
}

/** Comes after the judging of a trace, which tells its agents apart by their whole names. */
export function dropAgentIds(spans: DerivedSpan[]): void {
  let [given, kept] = ["", ""];
  for (const { dimensions } of spans) {
    const { operation } = dimensions;
    if (!operation) continue;
    if (operation !== given)
      [given, kept] = [operation, MODEL_CALL.test(operation) ? operation : withoutLongIds(operation)];
    dimensions.operation = kept;
  }
}
