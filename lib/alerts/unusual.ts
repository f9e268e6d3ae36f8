import { DAY_MS, type TimeWindow } from "@/lib/base/time";
import { compareRates } from "@/lib/stats/compare";
import { doubled, shareOf } from "@/lib/stats/proportion";
import { type Counts, toProportion } from "./measurement";
import type { Rule } from "./schemas/rule";
import type { Condition } from "./verdict";

// Whether a breach is news, for a rule with `only_if_unusual`.

/** Yields the windows that it needs, one at a time: the evaluator answers from the database, and the preview from memory. */
export type Inquiry<Answer> = Generator<TimeWindow, Answer, Counts>;

const WEEK_MS = 7 * DAY_MS;
const WINDOWS_BACK = 6;
/** A burst can lie across two windows. */
const STEADY_WINDOWS = 3;
/** At this pace, chance leaves a window empty once in 500 million. */
const STEADY_CALLS = 20;
/** Where a young project's usual may end, as shares of the window. */
const BASELINE_ENDS = [0, 1 / 2, 3 / 4, 7 / 8, 15 / 16, 31 / 32];
/** Rules are evaluated thousands of times a day. */
const STANDARD_ERRORS = 4;

function between(from: number, to: number): TimeWindow {
  return { from: new Date(from), to: new Date(to) };
}

/** How far back calls can make a rule fire, which is how long a resolution by hand must be remembered. */
export function reachOf(rule: Pick<Rule, "metric" | "only_if_unusual">, window: TimeWindow): TimeWindow {
  if (!rule.only_if_unusual || rule.metric !== "silence") return window;
  return between(+window.from - WINDOWS_BACK * (+window.to - +window.from), +window.to);
}

/** Calls came in each of the last few windows, up to where they stopped. */
function* wasSteady(from: number, length: number, countsFrom: number): Inquiry<boolean> {
  const least = STEADY_WINDOWS * STEADY_CALLS;
  // Settles an idle project with one question, and a stop that someone has resolved by hand.
  const since = Math.max(from - WINDOWS_BACK * length, countsFrom);
  if (since >= from || (yield between(since, from)).count < least) return false;
  let [windows, calls] = [0, 0];
  for (let back = 0; back < WINDOWS_BACK; back++) {
    const { count } = yield between(from - (back + 1) * length, from - back * length);
    if (count === 0 && windows > 0) break;
    if (count > 0) [windows, calls] = [windows + 1, calls + count];
  }
  return windows >= STEADY_WINDOWS && calls >= least;
}

/** Nights and weekends: it also went quiet at about this time a week ago, or in a younger project a day ago. */
function* isQuietTime(from: number, length: number): Inquiry<boolean> {
  for (const ago of [WEEK_MS, DAY_MS]) {
    const then = from - ago;
    if ((yield between(then - WEEK_MS, then)).count === 0) continue;
    for (let next = 0; next < STEADY_WINDOWS; next++)
      if ((yield between(then + next * length, then + (next + 1) * length)).count === 0) return true;
    return false;
  }
  return false;
}

/** The day before the window, with as little of the window itself as it takes to have enough calls. */
function* usualBefore({ min_calls }: Condition, { from, to }: TimeWindow): Inquiry<Counts | null> {
  for (const share of BASELINE_ENDS) {
    const counts = yield between(+from - DAY_MS, +from + share * (+to - +from));
    if (counts.calls >= Math.max(1, min_calls)) return counts;
  }
  return null;
}

function isWellAbove({ threshold }: Condition, now: Counts, usual: Counts): boolean {
  const [rate, usualRate] = [shareOf(toProportion(now)), shareOf(toProportion(usual))];
  return rate > doubled(usualRate) && rate >= Math.min(1, usualRate + threshold);
}

export function* isUnusual(rule: Condition, window: TimeWindow, now: Counts, countsFrom = 0): Inquiry<boolean> {
  const [from, length] = [+window.from, +window.to - +window.from];
  if (rule.metric === "silence")
    return (yield* wasSteady(from, length, countsFrom)) && !(yield* isQuietTime(from, length));
  const usual = yield* usualBefore(rule, window);
  if (!usual || !isWellAbove(rule, now, usual)) return false;
  return compareRates(toProportion(now), toProportion(usual), { standardErrors: STANDARD_ERRORS }) === "higher";
}

/** A firing rate is held against what was usual when it fired, so that a long fault does not become its own excuse. */
export function* isBackToUsual(rule: Condition, firedIn: TimeWindow, now: Counts): Inquiry<boolean> {
  const usual = rule.metric === "silence" ? null : yield* usualBefore(rule, firedIn);
  // A usual that is far under the threshold leaves the threshold to say when it is over.
  return usual !== null && shareOf(toProportion(usual)) > rule.threshold / 2 && !isWellAbove(rule, now, usual);
}
