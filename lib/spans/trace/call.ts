import type { SpanFacts } from "../facts";
import { lastwordSdk } from "../senders/lastword-sdk";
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
  /** The application was given a library's finish word, and never saw the provider's. */
  finishTranslated: boolean;
}

/** Senders take a span's start from a clock that counts whole milliseconds. */
export const CLOCK_SLACK_US = 2_000;

export function startsAfter(later: Call, earlier: Call): boolean {
  return later !== earlier && later.startUs >= earlier.startUs && later.startUs >= earlier.endUs - CLOCK_SLACK_US;
}

/** Pydantic AI takes a structured answer through a tool. Our SDK sees that call without knowing the framework. */
export function gaveFinalResult({ framework, sender, tools }: DerivedSpan): boolean {
  const mayBePydanticAi = framework === "pydantic_ai" || sender === lastwordSdk.key;
  return mayBePydanticAi && tools.length > 0 && tools.every((name) => name.startsWith("final_result"));
}

export function outlives({ span }: SpanNode, call: Call): boolean {
  return span.endUs >= call.endUs - CLOCK_SLACK_US;
}

/** A quick tool and the next call can start in the same millisecond. That tool is over long before the call is. */
export function ranAfter({ span }: SpanNode, call: Pick<Call, "startUs" | "endUs">): boolean {
  return span.startUs > call.startUs || (span.startUs === call.startUs && span.endUs >= call.endUs);
}
