import type { SpanFacts } from "../facts";
import type { DerivedSpan } from "../types";
import type { SpanNode } from "./tree";

/** A call as the checks across a trace see it. */
export interface Call {
  derived: DerivedSpan;
  /** The outermost of the spans that describe it. */
  outermost: SpanNode;
  startUs: number;
  endUs: number;
  tools: NonNullable<SpanFacts["tools"]>;
  promptHash?: string;
  toolChoiceForced: boolean;
  /** Its finish word may be the sender's default and not the provider's. */
  finishInDoubt: boolean;
}

/** Senders take a span's start from a clock that counts whole milliseconds. */
const CLOCK_SLACK_US = 2_000;

export function startsAfter(later: Call, earlier: Call): boolean {
  return later !== earlier && later.startUs >= earlier.startUs && later.startUs >= earlier.endUs - CLOCK_SLACK_US;
}
