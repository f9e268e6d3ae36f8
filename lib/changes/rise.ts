import type { TraceFilter } from "@/lib/model/filter";
import { endingsOf } from "@/lib/model/units";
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
  /** As given, with a single outcome or ending where it had several. */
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

/** Each is searched for a rise of its own. */
function singlesOf(filter: TraceFilter): TraceFilter[] {
  const endings = filter.ending.includes("any") ? [] : endingsOf(filter);
  if (endings.length > 1) return [...endings.map((one) => ({ ...filter, ending: [one] })), filter];
  return filter.outcome.length > 1 ? filter.outcome.map((one) => ({ ...filter, outcome: [one] })) : [filter];
}

/** For each of the filter's outcomes or endings, its strongest rise in any part of the traffic. Strongest first. */
export async function findRises(
  source: CallSource,
  history: History,
  filter: TraceFilter,
  horizon: Pick<ScanLimits, "earliestOnsetMs" | "earliestEndMs">,
): Promise<Rise[]> {
  const { buckets } = history;
  const { callers, from } = await readCallers(source, history);
  const matching = [...history.series.values()].filter(({ matches }) => matches);
  const repeated = repeatedCalls(
    callers,
    totalBetween(matching, from, buckets.length),
    (buckets.at(-1) as Bucket).toMs,
  );

  const groups = cellGroups(history.cells);
  const searches = await Promise.all(
    singlesOf(filter).map(async (single) => {
      const [bits, endings] = [outcomeBits(single.outcome), endingsOf(single)];
      const isBad: IsBad = ({ matches, outcomes, ending }) =>
        matches && (bits === 0 || (outcomes & bits) !== 0) && (!ending || endings.includes(ending));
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
  const found = new Map<TraceFilter, Rise>();
  for (const rise of rises.sort((one, other) => other.evidence - one.evidence)) {
    if (found.has(rise.filter)) continue;
    const routes = routeChanges(rise.tracks, rise);
    const mix = findMixShift(rise, rise.segment, routes);
    if (mix || roseWithinRoutes(rise, rise.segment, routes)) found.set(rise.filter, { ...rise, routes, mix, repeated });
  }
  // Endings taken together would blend two faults into one story, so they count only where none rose alone.
  if (found.size > 1) found.delete(filter);
  return [...found.values()];
}
