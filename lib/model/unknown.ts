// The one definition of an ending that is not known. Such a call or run is never shown as healthy.
import { outcomeBits } from "@/lib/outcome/bits";
import type { RunEnding } from "@/lib/outcome/endings";
import type { Outcome } from "@/lib/outcome/names";
import { sumOf } from "@/lib/stats/lists";
import type { Proportion } from "@/lib/stats/proportion";

/** No call has both. One that reached its limit without saying so may well have been cut off. */
export const UNKNOWN_OUTCOMES: Outcome[] = ["not_reported", "likely_truncated"];
/** The spans do not say whether these gave an answer. */
export const UNKNOWN_ENDINGS: RunEnding[] = ["unknown", "ended_on_tool"];

const UNKNOWN_BITS = outcomeBits(UNKNOWN_OUTCOMES);

export function isUnknownCall({ outcomes }: { outcomes: number }): boolean {
  return (outcomes & UNKNOWN_BITS) !== 0;
}

export function unknownCalls(counts: Record<Outcome, number>): number {
  return sumOf(UNKNOWN_OUTCOMES, (outcome) => counts[outcome]);
}

export function unknownRuns(endings: Record<RunEnding, number>): number {
  return sumOf(UNKNOWN_ENDINGS, (ending) => endings[ending]);
}

export interface PartlyKnown extends Proportion {
  /** Those of `total` that are not among the `bad`, and might be if their ending were known. */
  unknown: number;
}

export function isMostlyUnknown(unknown: number, total: number): boolean {
  return unknown > total / 2;
}

/** A rate of 0 that rests on too few known endings to be shown as one. */
export function isBlind({ bad, total, unknown }: PartlyKnown): boolean {
  return bad === 0 && isMostlyUnknown(unknown, total);
}
