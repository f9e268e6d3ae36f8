import type { TraceFilter } from "@/lib/model/filter";
import { outcomeBits } from "@/lib/outcome/bits";
import { repeatedCalls } from "./bursts";
import { type BadCall, readCallers } from "./callers";
import { type CustomerSegment, customerSegments } from "./customers";
import { type Bucket, type History, totalBetween } from "./history";
import { findMixShift, type MixShift, type RouteChange, roseWithinRoutes, routeChanges } from "./routes";
import { findStretch, type ScanLimits, type SignificantStretch } from "./scan";
import { cellGroups, type IsBad, routeTimelines, type Segment, segmentsOf, type Track, tracksOf } from "./segments";
import type { CallSource } from "./source";

/** The evidence asked of a single comparison. Each further one raises the bar, as in Bonferroni's correction. */
const LEAST_EVIDENCE = 4;

export interface Rise extends SignificantStretch {
  /** As given, with a single outcome where it had several. */
  filter: TraceFilter;
  isBad: IsBad;
  segment: Segment | CustomerSegment;
  /** All of the traffic. */
  tracks: Track[];
  routes: Map<string, RouteChange>;
  /** Set when no route got worse, and traffic moved to a bad one. */
  mix?: MixShift;
  repeated: Set<BadCall>;
}

/** The strongest rise in any part of the traffic, in any one of the filter's outcomes. */
export async function findRise(
  source: CallSource,
  history: History,
  filter: TraceFilter,
  horizon: Pick<ScanLimits, "earliestOnsetMs" | "earliestEndMs">,
): Promise<Rise | undefined> {
  const { buckets } = history;
  const { callers, from } = await readCallers(source, history);
  const matching = [...history.series.values()].filter(({ matches }) => matches);
  const repeated = repeatedCalls(
    callers,
    totalBetween(matching, from, buckets.length),
    (buckets.at(-1) as Bucket).toMs,
  );
  const filters = filter.outcome.length > 1 ? filter.outcome.map((one) => ({ ...filter, outcome: [one] })) : [filter];

  const groups = cellGroups(history.cells);
  const searches = await Promise.all(
    filters.map(async (single) => {
      const bits = outcomeBits(single.outcome);
      const isBad: IsBad = ({ matches, outcomes }) => matches && (bits === 0 || (outcomes & bits) !== 0);
      if (!matching.some(isBad)) return [];
      const tracks = tracksOf(history, isBad, repeated);
      const routes = routeTimelines(tracks);
      const customers = await customerSegments(source, { callers, from, history, isBad, repeated, routes });
      return [...segmentsOf(groups, tracks, routes), ...customers].map((segment) => ({
        filter: single,
        isBad,
        segment,
        tracks,
      }));
    }),
  );
  const parts = searches.flat();
  const rises = parts.flatMap((part) => {
    // The suspects were picked from everyone with several bad calls, so each of those was a comparison.
    const comparisons = buckets.length * (parts.length + (part.segment.user ? callers.length : 0));
    const leastEvidence = LEAST_EVIDENCE + Math.log(comparisons);
    const stretch = findStretch(part.segment.timeline, { ...horizon, buckets, leastEvidence });
    return stretch ? [{ ...part, ...stretch }] : [];
  });
  for (const rise of rises.sort((one, other) => other.evidence - one.evidence)) {
    const routes = routeChanges(rise.tracks, rise);
    const mix = findMixShift(rise, rise.segment, routes);
    if (mix || roseWithinRoutes(rise, rise.segment, routes)) return { ...rise, routes, mix, repeated };
  }
  return undefined;
}
