import { type Bucket, windowBetween } from "./buckets";
import type { CountedSeries, History } from "./history";
import type { CallSource } from "./source";
import { addEarlier, callsBetween } from "./sparse";

/** Only this many of the latest bad calls are read for who made them. */
const MOST_BAD_CALLS = 20_000;
export const LEAST_BURST_CALLS = 3;

export interface BadCall {
  series: CountedSeries;
  startMs: number;
}

/** Someone with several bad calls, in order of time. */
export interface RepeatCaller {
  user: string | null;
  calls: BadCall[];
}

export interface Callers {
  callers: RepeatCaller[];
  /** The position of the first bucket that was read. */
  from: number;
}

export async function readCallers(
  source: CallSource,
  { buckets, matching: bad, seriesById }: History,
): Promise<Callers> {
  const totals = new Float64Array(buckets.length);
  for (const one of bad) addEarlier(totals, one, buckets.length, 1 / one.worth);
  let [from, total] = [buckets.length - 1, totals.at(-1) ?? 0];
  while (from > 0 && total + (totals[from - 1] as number) <= MOST_BAD_CALLS) total += totals[--from] as number;
  if (total < LEAST_BURST_CALLS || total > MOST_BAD_CALLS) return { callers: [], from };

  const window = windowBetween((buckets[from] as Bucket).fromMs, (buckets.at(-1) as Bucket).toMs);
  const ids = bad.filter((one) => callsBetween(one, from, buckets.length) > 0).map(({ id }) => id);
  const read = await source.callers(ids, window, LEAST_BURST_CALLS);
  const callers = read.map(({ user, seriesIds, startsMs }) => ({
    user,
    calls: seriesIds
      .map((id, at) => ({ series: seriesById(id) as CountedSeries, startMs: startsMs[at] as number }))
      .sort((one, other) => one.startMs - other.startMs),
  }));
  return { callers, from };
}
