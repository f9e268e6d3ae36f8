import { groupBy } from "@/lib/base/group-by";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { type Bucket, bucketAt, windowBetween } from "./buckets";
import type { BadCall, Callers } from "./callers";
import type { History } from "./history";
import type { Segment } from "./segments";
import type { CallSource, StoredCall } from "./source";
import { oneEach, type Placed } from "./sparse";
import { type IsBad, sumTracks, type Track } from "./tracks";

const LEAST_CUSTOMER_BAD_CALLS = 10;
const MOST_SUSPECTS = 4;
/** A customer with more calls than this is big enough to move the counts of a route, and is found from those. */
const MOST_CUSTOMER_CALLS = 5000;

export interface CustomerSegment extends Segment {
  user: string;
  calls: StoredCall[];
}

export interface CustomerSearch extends Callers {
  history: History;
  isBad: IsBad;
  repeated: Set<BadCall>;
  /** All of the traffic. */
  tracks: Track[];
}

function segmentTotal(values: Float64Array, from = 0, to = values.length): number {
  return values.subarray(from, to).reduce((total, value) => total + value, 0);
}

/** How far someone's bad calls crowd into one stretch of time, against everybody's. */
function crowding(positions: number[], everybody: Float64Array, from: number): number {
  const all = segmentTotal(everybody, from);
  let most = 0;
  for (const [low, high] of [
    [0, 1],
    [0.25, 1],
    [0.5, 1],
    [0.25, 0.75],
  ] as const) {
    const inside = positions.slice(Math.floor(low * positions.length), Math.ceil(high * positions.length));
    const calls = segmentTotal(everybody, inside[0], (inside.at(-1) as number) + 1);
    const outside = { bad: positions.length - inside.length, total: all - calls };
    most = Math.max(most, evidenceOfHigher({ bad: inside.length, total: calls }, outside));
  }
  return most;
}

/** Among any number of users, the few whose calls are worth reading. */
function suspectsOf({ callers, from, history, isBad, repeated, tracks }: CustomerSearch): string[] {
  const candidates = callers.flatMap(({ user, calls }) => {
    if (user === null || calls.length < LEAST_CUSTOMER_BAD_CALLS) return [];
    const own = calls.filter((call) => isBad(call.series) && !repeated.has(call));
    if (own.length < LEAST_CUSTOMER_BAD_CALLS) return [];
    return [{ user, positions: own.map(({ startMs }) => bucketAt(history.buckets, startMs)) }];
  });
  if (candidates.length === 0) return [];
  const everybody = sumTracks(tracks, history.buckets.length).bad;
  return candidates
    .map(({ user, positions }) => ({ user, crowding: crowding(positions, everybody, from) }))
    .sort((one, other) => other.crowding - one.crowding || (one.user < other.user ? -1 : 1))
    .slice(0, MOST_SUSPECTS)
    .map(({ user }) => user);
}

function segmentOf(user: string, calls: StoredCall[], search: CustomerSearch): CustomerSegment {
  const { history, isBad, callers, repeated } = search;
  const counted = calls.flatMap(({ seriesId, startMs }) => {
    const series = history.seriesById(seriesId);
    return series ? [{ series, startMs }] : [];
  });
  const repeats = (callers.find((caller) => caller.user === user)?.calls ?? []).filter((call) => repeated.has(call));
  const positions = (some: BadCall[]): Placed[] =>
    some.map(({ series, startMs }) => ({ at: bucketAt(history.buckets, startMs), worth: series.worth }));
  const tracks = [...groupBy(counted, ({ series }) => series.cell)].map(([cell, own]) => ({
    cell,
    calls: oneEach(positions(own)),
    bad: oneEach(positions(own.filter(({ series }) => isBad(series)))),
    repeats: positions(repeats.filter(({ series }) => series.cell === cell)),
  }));
  return { user, calls, tracks, grouping: [] };
}

/** Stored counts know nothing of users, so the likeliest few get a timeline from their own calls. */
export async function customerSegments(source: CallSource, search: CustomerSearch): Promise<CustomerSegment[]> {
  const { buckets } = search.history;
  const windows = [windowBetween((buckets[0] as Bucket).fromMs, (buckets.at(-1) as Bucket).toMs)];
  const segments = await Promise.all(
    suspectsOf(search).map(async (user) => {
      const calls = await source.calls({ user, windows, limit: MOST_CUSTOMER_CALLS });
      return calls.length > 0 && calls.length < MOST_CUSTOMER_CALLS ? [segmentOf(user, calls, search)] : [];
    }),
  );
  return segments.flat();
}
