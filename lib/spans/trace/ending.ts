import type { ErrorEvidence } from "@/lib/outcome/error-evidence";
import { type Clue, FINISH_ATTRIBUTE, OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import { MEANINGS, worstFinish } from "@/lib/outcome/finish-words";
import { mergeUsage } from "@/lib/outcome/usage";
import type { SpanFacts } from "../facts";
import { senderByKey } from "../senders";
import type { SenderEnding } from "../senders/sender";

/** The signs of a cut stream that hold whoever the sender is. */
function cutClue(facts: SpanFacts): Clue | undefined {
  const counted = Boolean(facts.usage?.output);
  if (facts.finish) {
    const worst = facts.streaming && !counted ? worstFinish(facts.finish, facts.provider) : undefined;
    if (worst?.meaning !== MEANINGS.pending || /^\d/.test(worst.word)) return undefined;
    const rule = "The stream ended while its finish was still a placeholder.";
    return { attribute: facts.finishFrom ?? FINISH_ATTRIBUTE, value: worst.word, rule };
  }
  if (facts.lossy || facts.streaming === false || counted) return undefined;
  if (facts.blankFinish === "list" && !facts.usage?.input && !facts.error) {
    return { attribute: FINISH_ATTRIBUTE, rule: "The list of finish reasons is empty and no usage arrived." };
  }
  if (facts.blankFinish === "message" && facts.streaming && !facts.error) {
    const rule = "The call was streamed, and the finish reason of its message was left blank.";
    return { attribute: facts.outputFrom ?? OUTPUT_ATTRIBUTE, rule };
  }
  return undefined;
}

/** One span's account of the ending, corrected for the habits of its sender. */
function endingOf(facts: SpanFacts): SenderEnding {
  const ending: SenderEnding = {
    stated: facts.stated,
    provider: facts.provider,
    finish: facts.finish,
    finishFrom: facts.finishFrom,
    statusIncomplete: facts.statusIncomplete,
    promptBlocked: facts.promptBlocked,
    // A blank among dropped attributes may be only what is left of an answer.
    output: facts.lossy && !Object.keys(facts.output ?? {}).length ? undefined : facts.output,
    outputFrom: facts.outputFrom,
    usage: facts.usage,
    maxTokens: facts.maxTokens,
    error: facts.softError && facts.finish && facts.finish[0] !== "error" ? undefined : facts.error,
    errorFrom: facts.errorFrom,
    attempt: facts.attempt,
    streamBegan: facts.firstChunkMs !== undefined || (facts.streaming && facts.output?.answer) ? true : undefined,
    cut: cutClue(facts),
  };
  senderByKey(facts.sender).correct?.(ending, facts);
  return ending;
}

/** The provider's own word beats any other; then the worst ending wins, and a stop that may be a default loses. */
function weight({ finish, provider, trust, promptBlocked }: SenderEnding): number {
  const meaning = worstFinish(finish, provider)?.meaning;
  if (promptBlocked) return 200;
  if (!meaning || meaning === MEANINGS.pending) return meaning ? 0 : -1;
  if (meaning === MEANINGS.unlisted || (trust === "default" && meaning === MEANINGS.stop)) return 0.5;
  return meaning.severity + (trust === "native" ? 100 : 0);
}

function mergeErrors(a: ErrorEvidence | undefined, b: ErrorEvidence | undefined): ErrorEvidence | undefined {
  if (!a || !b) return a ?? b;
  const union = <Item>(x: Item[] = [], y: Item[] = []): Item[] => [...new Set([...x, ...y])].slice(0, 16);
  return { ...b, ...a, codes: union(a.codes, b.codes), phrases: union(a.phrases, b.phrases) };
}

function merge(inner: SenderEnding, outer: SenderEnding): SenderEnding {
  // What was read on the wire outweighs any account of it, as a stated finish does.
  const witness = inner.stated?.finish_normalized ? undefined : [inner, outer].find(({ firsthand }) => firsthand);
  if (witness?.error?.status) return witness;
  if (witness) return { ...witness, usage: witness.usage ?? mergeUsage(inner.usage, outer.usage) };
  const [best, other] = weight(outer) > weight(inner) ? [outer, inner] : [inner, outer];
  const finished = weight(best) >= 1;
  const cut = best.cut ?? (finished ? undefined : other.cut);
  const aborted = finished ? undefined : (inner.aborted ?? outer.aborted);
  return {
    ...best,
    finish: other.cut && !finished ? other.finish : best.finish,
    stated:
      inner.stated?.finish_normalized || !outer.stated
        ? inner.stated
        : outer.stated.finish_normalized
          ? outer.stated
          : { ...outer.stated, ...inner.stated },
    provider: inner.provider ?? outer.provider,
    output: inner.output && outer.output ? { ...inner.output, ...outer.output } : (inner.output ?? outer.output),
    outputFrom: inner.output && !outer.output?.refusal ? inner.outputFrom : outer.outputFrom,
    usage: mergeUsage(inner.usage, outer.usage),
    maxTokens: inner.maxTokens ?? outer.maxTokens,
    error: mergeErrors(inner.error, outer.error),
    errorFrom: inner.error ? inner.errorFrom : outer.errorFrom,
    attempt: inner.attempt ?? outer.attempt,
    streamBegan: inner.streamBegan ?? outer.streamBegan,
    cut,
    aborted,
    dropsToolCalls:
      (!inner.output || inner.dropsToolCalls) && (!outer.output || outer.dropsToolCalls) ? true : undefined,
  };
}

/** One ending from the spans that describe a request, given innermost first. */
export function mergedEnding(members: SpanFacts[]): SenderEnding {
  return members.map(endingOf).reduce(merge);
}
