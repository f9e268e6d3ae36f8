import type { TraceFilter } from "@/lib/traces/filter";
import { outcomeBits } from "@/lib/traces/outcome-bits";
import { readCallers, repeatedCalls } from "./callers";
import { type CustomerSegment, customerSegments } from "./customers";
import { type History, totalBetween } from "./history";
import { findStretch, type ScanLimits, type Stretch } from "./scan";
import { type IsBad, routeTimelines, type Segment, segmentsOf, type Track, tracksOf } from "./segments";
import type { CallSource } from "./source";
import { bestOf } from "./statistics";

/** The evidence asked of a single comparison. Each further one raises the bar, as in Bonferroni's correction. */
const LEAST_EVIDENCE = 3;

export interface Rise extends Stretch {
  /** As given, with a single outcome where it had several. */
  filter: TraceFilter;
  isBad: IsBad;
  segment: Segment | CustomerSegment;
  /** All of the traffic. */
  tracks: Track[];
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
  const repeated = repeatedCalls(callers, totalBetween(matching, from, buckets.length));
  const filters = filter.outcome.length > 1 ? filter.outcome.map((one) => ({ ...filter, outcome: [one] })) : [filter];

  const searches = await Promise.all(
    filters.map(async (single) => {
      const bits = outcomeBits(single.outcome);
      const isBad: IsBad = ({ matches, outcomes }) => matches && (bits === 0 || (outcomes & bits) !== 0);
      if (!matching.some(isBad)) return [];
      const tracks = tracksOf(history, isBad, repeated);
      const routes = routeTimelines(tracks);
      const customers = await customerSegments(source, { callers, from, history, isBad, repeated, routes });
      return [...segmentsOf(tracks, routes), ...customers].map((segment) => ({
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
  return bestOf(rises, ({ evidence }) => evidence);
}
