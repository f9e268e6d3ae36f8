import { formatCount, formatNumber } from "@/lib/base/format";
import { isOneOf } from "@/lib/base/values";
import { compareRates, evidenceAbove, type RateRule } from "@/lib/stats/compare";
import { estimate, type Proportion, sumProportions } from "@/lib/stats/proportion";
import { countDoubts, doubtShares } from "./periods";
import { newsSince, periodsSince } from "./transitions";
import { DOUBTS, type Doubt, type Period, type Resolved } from "./types";

export const VERDICTS = ["too_few", "baseline", "lower", "no_better", ...DOUBTS] as const;
export type FixVerdict = (typeof VERDICTS)[number];

const VERDICT_WORDS: Record<FixVerdict, string> = {
  too_few: "too few calls to tell",
  baseline: "back to baseline",
  lower: "lower, but not back to baseline",
  no_better: "no better than before",
  unreported: "with no outcome reported",
  other_trouble: "went wrong in another way",
};

const MIN_CALLS = 20;
/** About 99% sure, one-sided. With 10 bad calls expected at the old rate, a real fix would have shown. */
const A_CHANGE: RateRule = { evidence: 2.7, leastExpected: 10 };
/** About 95% sure, one-sided. */
const EVIDENCE_ABOVE_BASELINE = 1.35;
/** Stands in for the baseline of an issue that never had a calm time. */
const RARE = 0.01;
/** Doubtful calls may be the issue in another form once their share is this much above the usual, or is half. */
const DOUBTFUL_RISE = 0.05;

/** How a resolved issue has gone. */
export interface SinceResolved extends Proportion {
  since: Date;
  verdict: FixVerdict;
  doubts: Record<Doubt, number>;
  /** The spans of releases without the fix. */
  leftOut: number;
  /** The releases that were counted. */
  releases: string[];
  /** The bad spans are all that those releases have from `since` on, so a list can show them. */
  isListable: boolean;
}

function verdictOf(
  { before, calm, usualDoubts }: Resolved,
  since: Proportion,
  shares: Record<Doubt, number>,
): FixVerdict {
  if (since.total < MIN_CALLS) return "too_few";
  const change = compareRates(since, before, A_CHANGE);
  if (change === "same" || change === "higher") return "no_better";
  const doubt = DOUBTS.toSorted((a, b) => shares[b] - shares[a]).find(
    (one) => shares[one] >= Math.min(0.5, (usualDoubts?.[one] ?? 0) + DOUBTFUL_RISE),
  );
  if (doubt || change === "too_few") return doubt ?? "too_few";
  return evidenceAbove(since, calm ? estimate(calm) : RARE) < EVIDENCE_ABOVE_BASELINE ? "baseline" : "lower";
}

export function progressOf(resolved: Resolved, periods: readonly Period[]): SinceResolved {
  const counted = periodsSince(resolved, periods);
  const [sample, doubts] = [sumProportions(counted), countDoubts(counted)];
  const releases = new Set(counted.map(({ release }) => release));
  return {
    ...sample,
    since: new Date(resolved.since),
    verdict: verdictOf(resolved, sample, doubtShares(counted)),
    doubts,
    leftOut: sumProportions(newsSince(resolved, periods)).total - sample.total,
    releases: [...releases].sort(),
    isListable: sumProportions(periods.filter(({ release }) => releases.has(release))).bad === sample.bad,
  };
}

/** "2 of 310 since, back to baseline". Steps that went well are not counted, so an issue with steps has no "of". */
export function progressSentence({ bad, total, verdict, doubts, leftOut }: SinceResolved, hasSteps: boolean): string {
  if (total === 0 && leftOut === 0) return `No traffic since, ${VERDICT_WORDS[verdict]}`;
  if (total === 0)
    return `Waiting for the fix: ${formatCount(leftOut, hasSteps ? "span" : "call")} since, all without it`;
  const count = `${formatNumber(bad)}${hasSteps ? "" : ` of ${formatNumber(total)}`} since`;
  if (!isOneOf(DOUBTS, verdict)) return `${count}, ${VERDICT_WORDS[verdict]}`;
  return `${count}, can't tell: ${formatNumber(doubts[verdict])} ${VERDICT_WORDS[verdict]}`;
}
