import { groupBy } from "@/lib/base/group-by";
import { MINUTE_MS } from "@/lib/base/time";
import { countBelow } from "@/lib/stats/lists";
import type { Bucket } from "./buckets";
import { type BadCall, LEAST_BURST_CALLS, type RepeatCaller } from "./callers";
import type { IsBad } from "./tracks";

/** From this many calls, a runaway loop is an incident however short it is. */
const MOST_BURST_CALLS = 200;
/** One that may still be going on gets less time, so that a customer's new trouble shows soon. */
const [LONGEST_BURST_MS, LONGEST_OPEN_BURST_MS] = [12 * MINUTE_MS, 6 * MINUTE_MS];
const OVER_AFTER_MS = 5 * MINUTE_MS;
/** Around a burst, its caller has at most this share of its bad calls again. */
const [AROUND_MS, MOST_AROUND] = [15 * MINUTE_MS, 0.35];
/** With this many callers in trouble on a route at once, the trouble is the route's. */
const CROWD = 3;

interface Burst extends Bucket {
  route: string;
  calls: BadCall[];
}

function burstsOf(calls: BadCall[], endMs: number): Burst[] {
  const times = calls.map(({ startMs }) => startMs);
  const bursts: Burst[] = [];
  for (let first = 0; first < calls.length; first++) {
    const fromMs = times[first] as number;
    const isOver =
      (times[countBelow(times, fromMs + LONGEST_BURST_MS + AROUND_MS) - 1] as number) < endMs - OVER_AFTER_MS;
    const next = countBelow(times, fromMs + (isOver ? LONGEST_BURST_MS : LONGEST_OPEN_BURST_MS));
    const [toMs, size] = [times[next - 1] as number, next - first];
    const [earliest, afterLatest] = [countBelow(times, fromMs - AROUND_MS), countBelow(times, toMs + AROUND_MS)];
    // Its last calls would pass for a burst of their own.
    if (size >= MOST_BURST_CALLS) first = next - 1;
    if (size < LEAST_BURST_CALLS || size >= MOST_BURST_CALLS) continue;
    if (afterLatest - earliest - size > MOST_AROUND * size) continue;
    const { route } = (calls[first + (size >> 1)] as BadCall).series.cell;
    bursts.push({ fromMs, toMs, route, calls: calls.slice(first, afterLatest) });
    first = afterLatest - 1;
  }
  return bursts;
}

/**
 * Someone who tries the same doomed request thirty times in three minutes is one event, not thirty.
 * These are the bad calls of such bursts, after the first of each. Each ending is looked at by itself.
 */
export function repeatedCalls(callers: RepeatCaller[], isBad: IsBad, badCalls: number, endMs: number): Set<BadCall> {
  // Where every bad call is one caller's, as while developing, there is no crowd for a burst to stand out from.
  const bursts = callers
    .map(({ calls }) => calls.filter(({ series }) => isBad(series)))
    .flatMap((calls) => (calls.length < badCalls ? burstsOf(calls, endMs) : []));
  const repeated = new Set<BadCall>();
  for (const onRoute of groupBy(bursts, ({ route }) => route).values()) {
    const sorted = (edge: keyof Bucket): number[] =>
      onRoute.map((burst) => burst[edge]).sort((one, other) => one - other);
    const [starts, ends] = [sorted("fromMs"), sorted("toMs")];
    for (const { fromMs, toMs, calls } of onRoute) {
      const together = countBelow(starts, toMs + 1) - countBelow(ends, fromMs);
      if (together < CROWD) for (const call of calls.slice(1)) repeated.add(call);
    }
  }
  return repeated;
}
