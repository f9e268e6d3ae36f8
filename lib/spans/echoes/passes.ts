// The evidence that two spans of different traces are one call.
import { type Classification, classifyCall } from "@/lib/outcome/classify";
import { isProxy } from "../senders/litellm";
import { mergedEnding } from "../trace/ending";
import { differ, encloses, plainModel } from "../trace/twins";
import { type KnownPairs, pairOf, type SeenCall, watchesClient } from "./seen-call";

/** Anthropic counts one token as a stream opens. */
function isAnswer({ span: { facts } }: SeenCall): boolean {
  return !facts.error && Boolean(facts.usage?.input) && (facts.usage?.output ?? 0) > 1;
}

/** Some servers repeat their ids. OpenLLMetry counts a stream's opening token twice. */
function sameResponse(echo: SeenCall, kept: SeenCall): boolean {
  const [a, b] = [echo.span, kept.span];
  const mayRename = echo.resourceId === kept.resourceId || isProxy(a.facts);
  if (!mayRename && differ(plainModel(a.facts), plainModel(b.facts))) return false;
  const [one, other] = [a.facts.usage?.output, b.facts.usage?.output];
  return !one || !other || Math.abs(one - other) <= 1 || Boolean(a.facts.usage?.reasoning ?? b.facts.usage?.reasoning);
}

function answeredAlike(echo: SeenCall, kept: SeenCall): boolean {
  if (!watchesClient(echo) || echo.resourceId !== kept.resourceId || kept.span.facts.responseId) return false;
  return encloses(kept.span, echo.span);
}

function verdictOf(call: SeenCall): Classification {
  call.verdict ??= classifyCall(mergedEnding([call.span.facts]));
  return call.verdict;
}

/** One library may see the abort or the cut, and the other only that its span ended. */
export function cannotTell(call: SeenCall): boolean {
  const { cause, outcome } = verdictOf(call);
  return (cause ?? outcome.finish_normalized) === "unknown" && !outcome.http_status;
}

/** Whether two bad endings may be one, given how many of the two cannot tell what happened. */
function failedAlike(echo: SeenCall, kept: SeenCall, unsure: number): boolean {
  const [a, b] = [verdictOf(echo), verdictOf(kept)];
  const sure = [echo, kept].filter((call) => !cannotTell(call));
  if (sure.length + unsure !== 2 || sure.some((call) => !verdictOf(call).cause)) return false;
  if (kept.span.facts.responseId && (echo.span.facts.responseId || watchesClient(echo))) return false;
  const status = a.outcome.http_status ?? b.outcome.http_status;
  // No library misses a status.
  if (unsure > 0) return status === undefined;
  return a.cause === b.cause || (status !== undefined && a.outcome.http_status === b.outcome.http_status);
}

export interface Pass {
  /** Equal for the calls that may be one. */
  keyOf(call: SeenCall): string | undefined;
  fits(echo: SeenCall, kept: SeenCall, known: KnownPairs): boolean;
}

export const BY_ID: Pass = { keyOf: ({ span }) => span.facts.responseId, fits: sameResponse };

export const BY_COUNTS: Pass = {
  keyOf(call: SeenCall): string | undefined {
    const { model, usage } = call.span.facts;
    if (isAnswer(call)) call.counts ??= `${usage?.input} ${usage?.output} ${model}`;
    return call.counts;
  },
  fits: answeredAlike,
};

/** A failure has too little to go by, unless its two places are known to record the same calls. The surest come first. */
export const BY_FAILURE = [0, 1, 2].map(
  (unsure): Pass => ({
    keyOf: (call) => (isAnswer(call) ? undefined : (call.span.facts.model ?? "none")),
    fits: (echo, kept, known) => failedAlike(echo, kept, unsure) && known.has(pairOf(echo, kept)),
  }),
);
