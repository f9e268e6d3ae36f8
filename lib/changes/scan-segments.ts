import { sumOf } from "@/lib/stats/lists";
import { isBorneOut } from "./borne-out";
import type { CustomerSegment } from "./customers";
import type { History } from "./history";
import { findStretches, LEAST_BAD_CALLS, type ScanLimits, type SignificantStretch } from "./scan";
import {
  cellGroups,
  drawTimeline,
  mayBorrow,
  type Segment,
  type Traffic,
  trafficOf,
  withBorrowedPast,
} from "./segments";
import { callsBetween } from "./sparse";
import { emptyTimeline, type IsBad, repeatedBetween, type Track } from "./tracks";

/** The evidence asked of a single comparison. Each further one raises the bar, as in Bonferroni's correction. */
const LEAST_EVIDENCE = 4;

/** For one outcome, ending or cause. */
export interface Search {
  isBad: IsBad;
  /** One for each cell. */
  tracks: Track[];
  customers: CustomerSegment[];
}

export interface Found<Of extends Search> {
  search: Of;
  segment: Segment | CustomerSegment;
  stretch: SignificantStretch;
}

/** The rises in each segment that has enough bad calls to show one. `callers` is how many the customers were picked from. */
export function scanSegments<Of extends Search>(
  history: History,
  searches: Of[],
  callers: number,
  { earliestOnsetMs, earliestEndMs }: Pick<ScanLimits, "earliestOnsetMs" | "earliestEndMs">,
): Found<Of>[] {
  const { buckets, cells } = history;
  const states = searches.map((search) => ({
    search,
    badByCell: search.tracks.map(
      ({ bad, repeats }) => callsBetween(bad, 0, buckets.length) - repeatedBetween(repeats, 0, buckets.length),
    ),
    found: [] as Found<Of>[],
  }));
  const groups = cellGroups(cells).map((group) => ({
    group,
    wantedBy: states.filter(({ badByCell }) => {
      let bad = 0;
      return group.cells.some(({ position }) => {
        bad += badByCell[position] as number;
        return bad >= LEAST_BAD_CALLS;
      });
    }),
  }));
  const parts = sumOf(groups, ({ wantedBy }) => wantedBy.length) + sumOf(searches, ({ customers }) => customers.length);
  const limitsAmong = (comparisons: number): ScanLimits => ({
    earliestOnsetMs,
    earliestEndMs,
    buckets,
    leastEvidence: LEAST_EVIDENCE + Math.log(buckets.length * comparisons),
  });
  const timeline = emptyTimeline(buckets.length);
  const room = new Float64Array(buckets.length);
  function scan(
    { search, found }: (typeof states)[number],
    segment: Segment,
    traffic: Traffic,
    limits: ScanLimits,
  ): void {
    for (const stretch of findStretches(drawTimeline(timeline, traffic, segment.tracks, search.tracks), limits)) {
      if (isBorneOut(history, { segment, isBad: search.isBad }, stretch, limits.leastEvidence))
        found.push({ search, segment, stretch });
    }
  }

  const limits = limitsAmong(parts);
  for (const { group, wantedBy } of groups) {
    const tracksIn = ({ tracks }: Search): Track[] => group.cells.map(({ position }) => tracks[position] as Track);
    let traffic: Traffic | undefined;
    for (const state of wantedBy) {
      const tracks = tracksIn(state.search);
      traffic ??= mayBorrow(group) ? withBorrowedPast(tracks, history, room) : trafficOf(tracks, room);
      scan(state, { tracks, grouping: group.grouping }, traffic, limits);
    }
  }
  for (const state of states) {
    // The suspects were picked from everyone with several bad calls, so each of those was a comparison.
    for (const customer of state.search.customers)
      scan(state, customer, withBorrowedPast(customer.tracks, history, room), limitsAmong(parts + callers));
  }
  return states.flatMap(({ found }) => found);
}
