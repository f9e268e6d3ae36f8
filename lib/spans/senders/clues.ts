import { type Clue, FINISH_ATTRIBUTE } from "@/lib/outcome/evidence";
import type { SpanFacts } from "../facts";

/** A streamed call with no finish word, on a span that lost no attributes. */
export function isUnfinishedStream(facts: SpanFacts): boolean {
  return facts.streaming === true && !facts.finish && !facts.lossy;
}

/** A first chunk came, and then neither a finish word nor the count that follows one. */
export function isBrokenOff(facts: SpanFacts): boolean {
  return isUnfinishedStream(facts) && facts.firstChunkMs !== undefined && !facts.usage?.output;
}

export function missingFinish(attribute = FINISH_ATTRIBUTE): Clue {
  return {
    attribute,
    rule: "The call was streamed and has no finish word, which this sender records when it gets one.",
  };
}

export function abortedStream(attribute: string): Clue {
  return { attribute, rule: "This sender leaves a stream with no finish and no status only when the caller stops it." };
}
