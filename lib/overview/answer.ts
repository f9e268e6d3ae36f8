import { countEndings, runsEnding, shareOfRuns } from "@/lib/model/runs";
import { type PartlyKnown, partlyKnown, UNKNOWN_ENDINGS } from "@/lib/model/unknown";
import { BAD_ENDINGS, RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { compareRates, type RateVerdict } from "@/lib/stats/compare";
import type { Proportion } from "@/lib/stats/proportion";
import { type Counted, weightOf } from "@/lib/stats/weights";
import { CLEAR_CHANGE } from "./tiles";

const MEANT_ENDINGS = RUN_ENDINGS.filter((one) => !["answered", ...BAD_ENDINGS, ...UNKNOWN_ENDINGS].includes(one));

export interface EndingCount extends Counted {
  ending: RunEnding;
}

/** How the finished runs ended. Each list has the endings that occurred, commonest first. */
export interface Answer {
  runs: number;
  answered: number;
  /** Of the runs that were answered, and of those that ended badly. */
  shares: Record<"answered" | "bad", Proportion>;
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

export function answerOf(during: Tallies, before: Tallies): Answer {
  const [now, then] = [countEndings(during), countEndings(before)];
  const listed = (some: readonly RunEnding[]): EndingCount[] =>
    some
      .map((ending) => ({ ending, count: now.endings[ending], ...now.sampled?.[ending] }))
      .filter(({ count }) => count > 0)
      .sort((one, other) => weightOf(other) - weightOf(one));
  const trend = (some: readonly RunEnding[]): RateVerdict =>
    compareRates(shareOfRuns(now, some), shareOfRuns(then, some), CLEAR_CHANGE);
  // Fewer runs also end badly when their endings stop being known, and that is no good news.
  const wentBlind = trend(UNKNOWN_ENDINGS) === "higher";
  return {
    runs: now.runs,
    answered: now.endings.answered,
    shares: { answered: shareOfRuns(now, ["answered"]), bad: shareOfRuns(now, BAD_ENDINGS) },
    bad: listed(BAD_ENDINGS),
    meant: listed(MEANT_ENDINGS),
    open: listed(UNKNOWN_ENDINGS),
    isUnknown: now.runs > 0 && shareOfRuns(now, UNKNOWN_ENDINGS).bad === now.runs,
    trend: wentBlind && trend(BAD_ENDINGS) === "lower" ? "same" : trend(BAD_ENDINGS),
    before: partlyKnown(
      runsEnding(then, BAD_ENDINGS),
      runsEnding(then, UNKNOWN_ENDINGS),
      runsEnding(then, RUN_ENDINGS),
    ),
  };
}
