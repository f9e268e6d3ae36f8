import { DAY_MS, type TimeWindow } from "@/lib/base/time";
import { compareRates } from "@/lib/stats/compare";
import { doubled, shareOf } from "@/lib/stats/proportion";
import { type Downtimes, downtimeIn, uptimeBefore } from "./downtime";
import { type Counts, toProportion } from "./measurement";
import type { Rule } from "./schemas/rule";
import type { Condition } from "./verdict";

// Whether a breach is news, for a rule with `only_if_unusual`.

/** Yields the windows that it needs, one at a time: the evaluator answers from the database, and the preview from memory. */
export type Inquiry<Answer> = Generator<TimeWindow, Answer, Counts>;

const WEEK_MS = 7 * DAY_MS;
/** The same weekday if the project is old enough, else the nearest day. */
const DAYS_COMPARED = [7, 1, 2, 3, 4, 5, 6];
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
export function reachOf(
  rule: Pick<Rule, "metric" | "only_if_unusual">,
  window: TimeWindow,
  downtimes: Downtimes,
): TimeWindow {
  if (!rule.only_if_unusual || rule.metric !== "silence") return window;
  return between(uptimeBefore(downtimes, +window.to, (WINDOWS_BACK + 1) * (+window.to - +window.from)), +window.to);
}

/** Calls came in each of the last few windows of uptime, up to where they stopped. */
function* wasSteady({ from, to }: TimeWindow, downtimes: Downtimes, countsFrom: number): Inquiry<boolean> {
  const least = STEADY_WINDOWS * STEADY_CALLS;
  const startOf = (back: number): number => uptimeBefore(downtimes, +to, (back + 1) * (+to - +from));
  // Settles an idle project with one question, and a stop that someone has resolved by hand.
  const since = Math.max(startOf(WINDOWS_BACK), countsFrom);
  if (since >= startOf(0) || (yield between(since, startOf(0))).count < least) return false;
  let [windows, calls] = [0, 0];
  for (let back = 0; back < WINDOWS_BACK; back++) {
    const { count } = yield between(startOf(back + 1), startOf(back));
    if (count === 0 && windows > 0) break;
    if (count > 0) [windows, calls] = [windows + 1, calls + count];
  }
  return windows >= STEADY_WINDOWS && calls >= least;
}

/** The first of the next few windows that had no calls. */
function* firstLull(from: number, length: number): Generator<TimeWindow, TimeWindow | null, Counts> {
  for (let next = 0; next < STEADY_WINDOWS; next++) {
    const window = between(from + next * length, from + (next + 1) * length);
    if ((yield window).count === 0) return window;
  }
  return null;
}

/** Not a night or a weekend: calls went on at about this time on the first earlier day that can tell. */
function* isUsuallyBusy({ from, to }: TimeWindow, downtimes: Downtimes): Inquiry<boolean> {
  const length = +to - +from;
  for (const days of DAYS_COMPARED) {
    const then = +from - days * DAY_MS;
    if ((yield between(then - WEEK_MS, then)).count === 0) continue;
    const lull = yield* firstLull(then, length);
    if (!lull) return true;
    if (downtimeIn(downtimes, lull) < length / 2) return false;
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

export function* isUnusual(
  rule: Condition,
  window: TimeWindow,
  now: Counts,
  downtimes: Downtimes,
  countsFrom = 0,
): Inquiry<boolean> {
  if (rule.metric === "silence")
    return (yield* wasSteady(window, downtimes, countsFrom)) && (yield* isUsuallyBusy(window, downtimes));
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
