import { countEndings, type RunCounts } from "@/lib/model/runs";
import { type PartlyKnown, UNKNOWN_ENDINGS, unknownRuns } from "@/lib/model/unknown";
import { BAD_ENDINGS, RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { compareRates, type RateVerdict } from "@/lib/stats/compare";
import { sumOf } from "@/lib/stats/lists";
import type { Proportion } from "@/lib/stats/proportion";
import { CLEAR_CHANGE } from "./tiles";

const MEANT_ENDINGS = RUN_ENDINGS.filter((one) => !["answered", ...BAD_ENDINGS, ...UNKNOWN_ENDINGS].includes(one));

export interface EndingCount {
  ending: RunEnding;
  count: number;
}

/** How the finished runs ended. Each list has the endings that occurred, commonest first. */
export interface Answer {
  runs: number;
  answered: number;
  bad: EndingCount[];
  /** Stopped on purpose: neither answered nor bad. */
  meant: EndingCount[];
  open: EndingCount[];
  /** Every ending is open, so no share can be given. */
  isUnknown: boolean;
  /** Of the bad runs, against the period before. */
  trend: RateVerdict;
  before: PartlyKnown;
}

export interface Running {
  count: number;
  /** There were too many to count them all. */
  atLeast: boolean;
}

type Tallies = Parameters<typeof countEndings>[0];

function shareAmong({ runs, endings }: RunCounts, some: readonly RunEnding[]): Proportion {
  return { bad: sumOf(some, (ending) => endings[ending]), total: runs };
}

export function answerOf(during: Tallies, before: Tallies): Answer {
  const [now, then] = [countEndings(during), countEndings(before)];
  const listed = (some: readonly RunEnding[]): EndingCount[] =>
    some
      .map((ending) => ({ ending, count: now.endings[ending] }))
      .filter(({ count }) => count > 0)
      .sort((one, other) => other.count - one.count);
  const trend = (some: readonly RunEnding[]): RateVerdict =>
    compareRates(shareAmong(now, some), shareAmong(then, some), CLEAR_CHANGE);
  // Fewer runs also end badly when their endings stop being known, and that is no good news.
  const wentBlind = trend(UNKNOWN_ENDINGS) === "higher";
  return {
    runs: now.runs,
    answered: now.endings.answered,
    bad: listed(BAD_ENDINGS),
    meant: listed(MEANT_ENDINGS),
    open: listed(UNKNOWN_ENDINGS),
    isUnknown: now.runs > 0 && shareAmong(now, UNKNOWN_ENDINGS).bad === now.runs,
    trend: wentBlind && trend(BAD_ENDINGS) === "lower" ? "same" : trend(BAD_ENDINGS),
    before: { ...shareAmong(then, BAD_ENDINGS), unknown: unknownRuns(then.endings) },
  };
}
