// The one definition of an ending that is not known. Such a call or run is never shown as healthy.

import { outcomeBits } from "@/lib/outcome/bits";
import type { RunEnding } from "@/lib/outcome/endings";
import type { Outcome } from "@/lib/outcome/names";
import { sumOf } from "@/lib/stats/lists";
import { type Proportion, proportionOf, shareOf } from "@/lib/stats/proportion";
import type { Counted } from "@/lib/stats/weights";

/** No call has both. One that reached its limit without saying so may well have been cut off. */
export const UNKNOWN_OUTCOMES: Outcome[] = ["not_reported", "likely_truncated"];
/** The spans do not say whether these gave an answer. */
export const UNKNOWN_ENDINGS: RunEnding[] = ["unknown", "ended_on_tool"];

const UNKNOWN_BITS = outcomeBits(UNKNOWN_OUTCOMES);

export function isUnknownCall({ outcomes }: { outcomes: number }): boolean {
  return (outcomes & UNKNOWN_BITS) !== 0;
}

/** The calls whose ending is not known, of all. */
export function unknownAmong(calls: readonly (Counted & { outcomes: number })[]): Proportion {
  return proportionOf(calls.filter(isUnknownCall), calls);
}

export function unknownRuns(endings: Record<RunEnding, number>): number {
  return sumOf(UNKNOWN_ENDINGS, (ending) => endings[ending]);
}

export interface PartlyKnown extends Proportion {
  /** Those of `total` that are not among the `bad`, and might be if their ending were known. */
  unknown: number;
  /** Their weighted share, where some were sampled. */
  unknownShare?: number;
}

export function partlyKnown(
  bad: readonly Counted[],
  unknown: readonly Counted[],
  all: readonly Counted[],
): PartlyKnown {
  const hidden = proportionOf(unknown, all);
  return { ...proportionOf(bad, all), unknown: hidden.bad, ...(hidden.weighted && { unknownShare: shareOf(hidden) }) };
}

export function unknownShareOf({ total, unknown, unknownShare }: PartlyKnown): number {
  return unknownShare ?? shareOf({ bad: unknown, total });
}

export function isMostlyUnknown(unknown: number, total: number): boolean {
  return unknown > total / 2;
}

/** A rate of 0 that rests on too few known endings to be shown as one. */
export function isBlind(rate: PartlyKnown): boolean {
  return rate.bad === 0 && isMostlyUnknown(unknownShareOf(rate), 1);
}
