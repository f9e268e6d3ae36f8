import { formatNumber } from "@/lib/base/format";
import { compareRates, evidenceAbove, type RateRule } from "@/lib/stats/compare";
import { estimate, type Proportion, sumProportions } from "@/lib/stats/proportion";
import { periodsSince } from "./transitions";
import type { Period, Resolved } from "./types";

export const VERDICTS = ["too_few", "baseline", "lower", "no_better"] as const;
export type FixVerdict = (typeof VERDICTS)[number];

const VERDICT_WORDS: Record<FixVerdict, string> = {
  too_few: "too few calls to tell",
  baseline: "back to baseline",
  lower: "lower, but not back to baseline",
  no_better: "no better than before",
};

const MIN_CALLS = 20;
/** About 99% sure, one-sided. With 10 bad calls expected at the old rate, a real fix would have shown. */
const A_CHANGE: RateRule = { evidence: 2.7, leastExpected: 10 };
/** About 95% sure, one-sided. */
const EVIDENCE_ABOVE_BASELINE = 1.35;
/** Stands in for the baseline of an issue that never had a calm time. */
const RARE = 0.01;

/** How a resolved issue has gone. */
export interface SinceResolved extends Proportion {
  since: Date;
  verdict: FixVerdict;
  /** The releases that were counted, when others were left out. */
  releases: string[] | null;
}

function verdictOf({ before, calm }: Resolved, since: Proportion): FixVerdict {
  if (since.total < MIN_CALLS) return "too_few";
  const change = compareRates(since, before, A_CHANGE);
  if (change !== "lower") return change === "too_few" ? "too_few" : "no_better";
  return evidenceAbove(since, calm ? estimate(calm) : RARE) < EVIDENCE_ABOVE_BASELINE ? "baseline" : "lower";
}

export function progressOf(resolved: Resolved, periods: readonly Period[]): SinceResolved {
  const counted = periodsSince(resolved, periods);
  const sample = sumProportions(counted);
  const releases = counted.length < periods.length ? [...new Set(counted.map(({ release }) => release))].sort() : null;
  return { ...sample, since: new Date(resolved.since), verdict: verdictOf(resolved, sample), releases };
}

/** "2 of 310 since, back to baseline". Steps that went well are not counted, so an issue with steps has no "of". */
export function progressSentence({ bad, total, verdict }: SinceResolved, hasSteps: boolean): string {
  if (total === 0) return `No traffic since, ${VERDICT_WORDS[verdict]}`;
  return `${formatNumber(bad)}${hasSteps ? "" : ` of ${formatNumber(total)}`} since, ${VERDICT_WORDS[verdict]}`;
}
