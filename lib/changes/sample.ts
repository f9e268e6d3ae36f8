import { HOUR_MS, type TimeWindow } from "@/lib/base/time";
import type { RunEnding } from "@/lib/outcome/endings";
import { sumOf } from "@/lib/stats/lists";
import type { Proportion } from "@/lib/stats/proportion";
import { type Bucket, bucketAt, windowBetween } from "./buckets";
import type { Cell, CountedSeries, History } from "./history";
import type { Rise } from "./rise";
import type { CallSource, StoredCall } from "./source";
import { arrivedBetween } from "./weighing";

/** For each period, of good calls and of bad ones. Up to here the sample is every call. */
const SAMPLE_CALLS = 600;
/** Slices that fall on peaks hold more than was planned. */
const MOST_SLICED_CALLS = 5 * SAMPLE_CALLS;
const SLICES = 16;
const GOLDEN_RATIO = 0.618;
const AFTERMATH_MS = 3 * HOUR_MS;

/** What the ranking reads, in one shape: it is read millions of times. */
export interface SampledCall extends Pick<StoredCall, "startMs" | "user" | "maxTokens" | "inputTokens"> {
  stored: StoredCall;
  cell: Cell;
  outcomes: number;
  ending?: RunEnding | null;
  bad: boolean;
  /** How many calls it stands for. */
  weight: number;
}

export function rateOf(calls: readonly SampledCall[]): Proportion {
  const rate = { bad: 0, total: 0 };
  for (const { weight, bad } of calls) {
    rate.total += weight;
    if (bad) rate.bad += weight;
  }
  return rate;
}

/** Short windows that cover a share of a period, unevenly spaced so that they keep in step with no cron job. */
function slicesOf({ fromMs, toMs }: Bucket, share: number): TimeWindow[] {
  if (share >= 1) return [windowBetween(fromMs, toMs)];
  const stepMs = (toMs - fromMs) / SLICES;
  return Array.from({ length: SLICES }, (_, slice) => {
    const startMs = fromMs + stepMs * (slice + ((slice * GOLDEN_RATIO) % 1) * (1 - share));
    return windowBetween(Math.floor(startMs), Math.ceil(startMs + stepMs * share));
  });
}

/** Bucket positions that cut the time into baseline, onset, rise and aftermath. The onset is sampled most densely. */
function cutsOf({ baselineFrom, from, to, gap }: Rise, buckets: Bucket[]): number[] {
  const lead = bucketAt(buckets, (buckets[from] as Bucket).fromMs - HOUR_MS);
  const aftermath = bucketAt(buckets, (buckets[to - 1] as Bucket).toMs + AFTERMATH_MS);
  const cuts = [baselineFrom, Math.max(baselineFrom, Math.min(lead, from - 1)), from + 1, to, aftermath];
  // Slices across a gap in traffic would miss the calls around the onset.
  if (gap) cuts.push(bucketAt(buckets, gap.toMs));
  return [...new Set(cuts)].sort((one, other) => one - other);
}

/** Good and bad calls of some cells around a rise, in order of time, weighted back up to the exact counts. */
export async function sampleCalls(
  source: CallSource,
  history: History,
  rise: Rise,
  cells: Cell[],
): Promise<SampledCall[]> {
  const { buckets } = history;
  const { isBad, segment } = rise;
  const customerCalls = "calls" in segment ? segment.calls : [];
  const weighted = (call: StoredCall, standsFor: number): SampledCall => {
    const series = history.seriesById(call.seriesId) as CountedSeries;
    const weight = standsFor * series.worth;
    const [{ startMs, user, maxTokens, inputTokens }, { cell, outcomes, ending }] = [call, series];
    return { stored: call, startMs, user, maxTokens, inputTokens, cell, outcomes, ending, bad: isBad(series), weight };
  };

  async function sample(from: number, to: number, bad: boolean): Promise<SampledCall[]> {
    const counted = cells
      .flatMap((cell) => cell.series.filter((series) => isBad(series) === bad))
      .map((series) => ({ id: series.id, calls: arrivedBetween(series, from, to) }))
      .filter(({ calls }) => calls > 0);
    const total = sumOf(counted, ({ calls }) => calls);
    if (total === 0) return [];
    const period = { fromMs: (buckets[from] as Bucket).fromMs, toMs: (buckets[to - 1] as Bucket).toMs };
    const ids = new Set(counted.map(({ id }) => id));
    const seriesIds = [...ids];
    const sliced = await source.calls({
      seriesIds,
      windows: slicesOf(period, SAMPLE_CALLS / total),
      limit: MOST_SLICED_CALLS,
    });
    // Traffic that comes in a few short batches can fall between the slices.
    const missed = sliced.length < Math.min(total, SAMPLE_CALLS) / 8;
    const read = missed ? await source.calls({ seriesIds, windows: slicesOf(period, 1), limit: SAMPLE_CALLS }) : sliced;
    // A suspect customer's calls are all known, and a sample would miss most of them.
    const known = customerCalls.filter(
      ({ seriesId, startMs }) => ids.has(seriesId) && startMs >= period.fromMs && startMs < period.toMs,
    );
    const others = read.filter(({ user }) => user !== segment.user);
    const weight = Math.max(1, (total - known.length) / others.length);
    return [...known.map((call) => weighted(call, 1)), ...others.map((call) => weighted(call, weight))];
  }

  const cuts = cutsOf(rise, buckets);
  const reads = cuts.slice(1).flatMap((to, at) => [true, false].map((bad) => sample(cuts[at] as number, to, bad)));
  const repeated = new Set([...rise.repeated].map(({ series, startMs }) => `${series.id} ${startMs}`));
  return (await Promise.all(reads))
    .flat()
    .filter(({ stored, startMs }) => !repeated.has(`${stored.seriesId} ${startMs}`))
    .sort((one, other) => one.startMs - other.startMs);
}
