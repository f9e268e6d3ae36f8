import { formatCount, formatNumber } from "@/lib/base/format";
import { shareOf } from "@/lib/stats/proportion";
import { isComplete, isCut, percentile, rateAmong } from "./measures";
import type { CallRecord } from "./types";

const FEWEST_ANSWERS = 20;
/** With more than this share cut, the complete answers are only the short ones. */
const MOST_CUT = 0.02;
const HEADROOM = 1.5;
const LIMIT_STEP = 4;
/** Most models can write this much. Past it, the limit is only doubled. */
const COMMON_MAXIMUM = 8192;

export interface LimitSuggestion {
  limit: number;
  /** Cut answers hide how long the longest would be, so this may not be enough. */
  lowerBound: boolean;
  /** How it was worked out. */
  basis: string;
}

/** A limit worth trying after one that was too low. It is a starting point: a cut answer hides its full length. */
export function limitPast(reached: number): number {
  return Math.max(Math.min(reached * LIMIT_STEP, COMMON_MAXIMUM), reached * 2);
}

/** Up to a power of two, or half-way between two: 1024, 1536, 2048. */
function roundUp(tokens: number): number {
  const power = 2 ** Math.max(4, Math.floor(Math.log2(tokens)));
  return [power, power * 1.5].find((round) => round >= tokens) ?? power * 2;
}

/** In words: the calls read are a sample, and their count would contradict the page's exact ones. */
function howMany(cutShare: number, answers: number): string {
  if (cutShare === 1 || answers === 0) return answers === 1 ? "The one answer" : "Every answer";
  return cutShare > 0.5 ? "Most answers" : "Some answers";
}

/** From calls that had room for `room` tokens. `when` says which they are, as in " before the change". */
export function suggestLimit(calls: CallRecord[], room: number, when = ""): LimitSuggestion {
  const complete = calls.filter(isComplete);
  const cut = calls.filter(isCut).length;
  const answers = complete.length + cut;
  const cutShare = shareOf(rateAmong([...complete, ...calls.filter(isCut)], isCut));
  const longest = percentile(complete, ({ output }) => output, 0.99) ?? 0;
  if (complete.length > 0 && (cut === 0 || (complete.length >= FEWEST_ANSWERS && cutShare <= MOST_CUT))) {
    const few = complete.length < FEWEST_ANSWERS;
    const which =
      complete.length < 100
        ? `The ${complete.length === 1 ? "one complete answer" : formatCount(complete.length, "complete answer")}`
        : `99% of ${formatNumber(complete.length)} complete answers`;
    const rest = cut > 0 ? ` The length of the few that were truncated at ${room} is unknown.` : "";
    return {
      limit: roundUp(longest * HEADROOM),
      lowerBound: few,
      basis: `${which}${when} took at most ${formatNumber(longest)} tokens. This adds half again and rounds up.${rest}${few ? " So few answers give only a lower bound." : ""}`,
    };
  }
  return {
    limit: roundUp(cutShare > 0.5 ? limitPast(room) : room * 2),
    lowerBound: true,
    basis: `${howMany(cutShare, answers)}${when} stopped at ${room} tokens. A truncated answer hides its full length, so they give only a lower bound. Start here, and look again once the longest ones finish.`,
  };
}

/** A retry that went past `room` shows the length that its cut-off hid. */
export function suggestFromRetries(retries: CallRecord[], room: number): LimitSuggestion | undefined {
  const longer = retries.filter(({ output }) => (output ?? 0) > room);
  const reached = percentile(longer.filter(isCut), ({ output }) => output, 0.5);
  return longer.length > 0 ? suggestLimit(longer, reached ?? room, " on a retry with more room") : undefined;
}
