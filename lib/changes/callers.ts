import { MINUTE_MS } from "@/lib/traces/time-range";
import { addCounts, type Bucket, type CountedSeries, type History, windowOf } from "./history";
import type { CallSource } from "./source";
import { groupsOf } from "./statistics";

/** Only this many of the latest bad calls are read for who made them. */
const MOST_BAD_CALLS = 30_000;
const LEAST_BURST_CALLS = 4;
/** From this many calls, a runaway loop is an incident however short it is. */
const MOST_BURST_CALLS = 200;
const LONGEST_BURST_MS = 8 * MINUTE_MS;
const QUIET_AROUND_BURST_MS = 4 * MINUTE_MS;
/** With this many callers in trouble on a route at once, the trouble is the route's. */
const CROWD = 3;

export interface BadCall {
  series: CountedSeries;
  startMs: number;
}

/** Someone with several bad calls, in order of time. */
export interface Caller {
  user: string | null;
  calls: BadCall[];
}

export interface Callers {
  callers: Caller[];
  /** The position of the first bucket that was read. */
  from: number;
}

export async function readCallers(source: CallSource, { buckets, series }: History): Promise<Callers> {
  const bad = [...series.values()].filter(({ matches }) => matches);
  const totals = new Float64Array(buckets.length);
  for (const one of bad) addCounts(totals, one);
  let [from, total] = [buckets.length - 1, totals.at(-1) ?? 0];
  while (from > 0 && total + (totals[from - 1] as number) <= MOST_BAD_CALLS) total += totals[--from] as number;
  if (total < LEAST_BURST_CALLS) return { callers: [], from };

  const window = windowOf((buckets[from] as Bucket).fromMs, (buckets.at(-1) as Bucket).toMs);
  const ids = bad.map(({ id }) => id);
  const read = await source.callers(ids, window, LEAST_BURST_CALLS, MOST_BAD_CALLS);
  const callers = read.map(({ user, seriesIds, startsMs }) => ({
    user,
    calls: seriesIds
      .map((id, at) => ({ series: series.get(id) as CountedSeries, startMs: startsMs[at] as number }))
      .sort((one, other) => one.startMs - other.startMs),
  }));
  return { callers, from };
}

interface Run extends Bucket {
  calls: BadCall[];
}

function runsOf({ calls }: Caller): Run[] {
  const runs: Run[] = [];
  for (const call of calls) {
    const last = runs.at(-1);
    if (last && call.startMs - last.toMs <= QUIET_AROUND_BURST_MS) {
      last.calls.push(call);
      last.toMs = call.startMs;
    } else {
      runs.push({ fromMs: call.startMs, toMs: call.startMs, calls: [call] });
    }
  }
  return runs.filter((run) => run.calls.length >= LEAST_BURST_CALLS);
}

/**
 * Someone who tries the same doomed request thirty times in three minutes is one event, not thirty.
 * These are the bad calls of such bursts, after the first of each.
 */
export function repeatedCalls(callers: Caller[], badCalls: number): Set<BadCall> {
  // Where one caller has nearly all the bad calls, there is no crowd for a burst to stand out from.
  const runs = callers.filter(({ calls }) => calls.length < 0.9 * badCalls).flatMap(runsOf);
  const repeated = new Set<BadCall>();
  for (const onRoute of groupsOf(runs, ({ calls }) => calls[0]?.series.cell.route).values()) {
    const [starts, ends] = [onRoute.map((run) => run.fromMs), onRoute.map((run) => run.toMs)];
    for (const { fromMs, toMs, calls } of onRoute) {
      if (toMs - fromMs > LONGEST_BURST_MS || calls.length >= MOST_BURST_CALLS) continue;
      let together = 0;
      for (let at = 0; at < onRoute.length && together < CROWD; at++) {
        if ((starts[at] as number) <= toMs && (ends[at] as number) >= fromMs) together++;
      }
      if (together < CROWD) for (const call of calls.slice(1)) repeated.add(call);
    }
  }
  return repeated;
}
