import { evidenceOfHigher } from "@/lib/stats/compare";
import type { BadCall, Callers } from "./callers";
import { type Bucket, bucketAt, type Cell, type History, windowBetween } from "./history";
import type { BucketCounts } from "./scan";
import { emptyTimeline, type IsBad, type Segment, segmentTotal, type Track, withBorrowedPast } from "./segments";
import type { CallSource, StoredCall } from "./source";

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
  routes: Map<string, BucketCounts>;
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
function suspectsOf({ callers, from, history, isBad, repeated, routes }: CustomerSearch): string[] {
  const everybody = new Float64Array(history.buckets.length);
  for (const { bad } of routes.values()) {
    bad.forEach((count, at) => {
      (everybody[at] as number) += count;
    });
  }
  return callers
    .flatMap(({ user, calls }) => {
      const own = calls.filter((call) => isBad(call.series) && !repeated.has(call));
      if (user === null || own.length < LEAST_CUSTOMER_BAD_CALLS) return [];
      const positions = own.map(({ startMs }) => bucketAt(history.buckets, startMs));
      return [{ user, crowding: crowding(positions, everybody, from) }];
    })
    .sort((one, other) => other.crowding - one.crowding || (one.user < other.user ? -1 : 1))
    .slice(0, MOST_SUSPECTS)
    .map(({ user }) => user);
}

function segmentOf(user: string, calls: StoredCall[], search: CustomerSearch): CustomerSegment {
  const { history, isBad, callers, repeated, routes } = search;
  const tracks = new Map<Cell, Track>();
  const count = (seriesId: string, startMs: number, by: number): void => {
    const series = history.series.get(seriesId);
    if (!series) return;
    const track = tracks.get(series.cell) ?? { cell: series.cell, ...emptyTimeline(history.buckets.length) };
    tracks.set(series.cell, track);
    const at = bucketAt(history.buckets, startMs);
    (track.calls[at] as number) += by;
    if (isBad(series)) (track.bad[at] as number) += by;
  };
  for (const { seriesId, startMs } of calls) count(seriesId, startMs, 1);
  for (const call of callers.find((caller) => caller.user === user)?.calls ?? []) {
    if (repeated.has(call) && isBad(call.series)) count(call.series.id, call.startMs, -1);
  }
  const own = [...tracks.values()];
  return { user, calls, tracks: own, grouping: [], timeline: withBorrowedPast(own, routes) };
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
