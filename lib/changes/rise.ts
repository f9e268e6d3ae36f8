import { HOUR_MS } from "@/lib/base/time";
import type { TraceFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import { endingsOf } from "@/lib/model/units";
import { outcomeBits } from "@/lib/outcome/bits";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { sumOf } from "@/lib/stats/lists";
import type { Bucket } from "./buckets";
import { repeatedCalls } from "./bursts";
import { type BadCall, readCallers } from "./callers";
import { type CustomerSegment, customerSegments } from "./customers";
import { isAboutFailures } from "./failures";
import type { CountedSeries, History } from "./history";
import { isProvenOver } from "./recovery";
import { findMixShift, type MixShift, type RouteChange, roseWithinRoutes, routeChanges } from "./routes";
import { adjoin, gapBefore, type ScanLimits, type SignificantStretch } from "./scan";
import { scanSegments } from "./scan-segments";
import type { Segment } from "./segments";
import { sharesTrouble } from "./shared-trouble";
import type { CallSource } from "./source";
import { type IsBad, sumTracks, type Track, tracksOf } from "./tracks";
import { arrivedBetween } from "./weighing";

/** The evidence from which one route counts as having had a rise that was found in several together. */
const EVIDENCE_OF_PART = 3;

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
  /** Good calls prove it. Otherwise a stretch ends where its calls stopped coming. */
  isOver: boolean;
  /** The gap in traffic that it came after. It may have begun at any time in there. */
  gap?: Bucket;
}

type Candidate = Omit<Rise, "isOver">;
type ScannedRise = Omit<Candidate, "routes">;

/** Each is searched for a rise of its own. */
function singlesOf(filter: TraceFilter): TraceFilter[] {
  const endings = filter.ending.includes("any") ? [] : endingsOf(filter);
  if (endings.length > 1) return [...endings.map((one) => ({ ...filter, ending: [one] })), filter];
  return filter.outcome.length > 1 ? filter.outcome.map((one) => ({ ...filter, outcome: [one] })) : [filter];
}

function badUnder(single: TraceFilter): IsBad {
  const [bits, endings] = [outcomeBits(single.outcome), endingsOf(single)];
  return ({ matches, outcomes, ending, cause }) =>
    matches &&
    (bits === 0 || (outcomes & bits) !== 0) &&
    (!ending || endings.includes(ending)) &&
    (single.cause.length !== 1 || !cause || cause === single.cause[0]);
}

/** Failures are searched by cause too: an overload that comes on top of a rate limit has an onset of its own. */
function causesOf(single: TraceFilter, matching: CountedSeries[]): TraceFilter[] {
  if (!isAboutFailures(single) || endingsOf(single).length > 1 || soleCause(single)) return [];
  const causes = new Set(matching.filter(badUnder(single)).map(({ cause }) => cause));
  const named = [...causes].flatMap((cause) => cause ?? []).sort();
  return named.length > 1 ? named.map((cause) => ({ ...single, cause: [cause] })) : [];
}

/** A part's rise is a stronger one seen again, unless it came at another time, or both elsewhere and at another hour. */
function isSeenAgain(
  stronger: Candidate,
  part: SignificantStretch & Pick<Rise, "segment">,
  buckets: Bucket[],
): boolean {
  if (!adjoin(stronger, part, buckets)) return false;
  const apartMs = Math.abs((buckets[stronger.from] as Bucket).fromMs - (buckets[part.from] as Bucket).fromMs);
  if (apartMs <= HOUR_MS) return true;
  const routes = new Set(stronger.segment.tracks.map(({ cell }) => cell.route));
  return part.segment.tracks.some(({ cell }) => routes.has(cell.route));
}

/** With its routes, unless it is only a change of callers that no route's growth explains. */
function heldByRoutes(rise: ScannedRise): Candidate | undefined {
  const routes = routeChanges(rise.tracks, rise);
  const mix = findMixShift(rise, rise.segment, routes);
  return mix || roseWithinRoutes(rise, rise.segment, routes) ? { ...rise, routes, mix } : undefined;
}

/** Calls elsewhere say nothing of a route that had none, so only the routes that had the rise are looked at. */
function gapOf(rise: Candidate, buckets: Bucket[]): Bucket | undefined {
  const tracks = [...rise.routes.values()]
    .filter(({ before, during }) => evidenceOfHigher(during, before) >= EVIDENCE_OF_PART)
    .flatMap((route) => route.tracks);
  return tracks.length > 0 ? gapBefore(rise, sumTracks(tracks, buckets.length), buckets) : undefined;
}

/** The separate rises of each of the filter's outcomes or endings, in any part of the traffic. Strongest first. */
export async function findRises(
  source: CallSource,
  history: History,
  filter: TraceFilter,
  horizon: Pick<ScanLimits, "earliestOnsetMs" | "earliestEndMs">,
): Promise<Rise[]> {
  const { buckets, matching } = history;
  const { callers, from } = await readCallers(source, history);

  const byCause = new Map(singlesOf(filter).map((single) => [single, causesOf(single, matching)]));
  const singles = [...byCause].flat(2);
  const searches = await Promise.all(
    singles.map(async (single) => {
      const isBad = badUnder(single);
      const bad = matching.filter(isBad);
      if (bad.length === 0) return [];
      const badCalls = sumOf(bad, (series) => arrivedBetween(series, from, buckets.length));
      const repeated = repeatedCalls(callers, isBad, badCalls, (buckets.at(-1) as Bucket).toMs);
      const tracks = tracksOf(history, bad, repeated);
      const customers = await customerSegments(source, { callers, from, history, isBad, repeated, tracks });
      return [{ filter: single, isBad, tracks, repeated, customers }];
    }),
  );
  const rises = scanSegments(history, searches.flat(), callers.length, horizon).map(
    ({ search: { customers: _, ...search }, segment, stretch }) => ({ ...search, segment, ...stretch }),
  );
  const found: Candidate[] = [];
  const isUntold = (rise: ScannedRise): boolean =>
    !found.some((stronger) => stronger.filter === rise.filter && isSeenAgain(stronger, rise, buckets));
  for (const rise of rises.sort((one, other) => other.evidence - one.evidence)) {
    const own = isUntold(rise) && heldByRoutes(rise);
    if (!own) continue;
    const wider = rises.filter((one) => one.filter === rise.filter && sharesTrouble(rise, one));
    if (!wider.filter(isUntold).some(heldByRoutes)) found.push(own);
  }
  const isPartOf = (part: TraceFilter, whole: TraceFilter): boolean =>
    whole === filter ? part !== filter : (byCause.get(whole) ?? []).includes(part);
  // Endings or causes taken together would blend two faults into one story, so they count only where none rose alone.
  const isBlend = (rise: Candidate): boolean =>
    found.some((one) => isPartOf(one.filter, rise.filter) && adjoin(one, rise, buckets));
  return found
    .filter((rise) => !isBlend(rise))
    .map((rise) => {
      const later = found.filter((one) => one.filter === rise.filter && one.from > rise.to);
      const until = Math.min(buckets.length, ...later.map(({ from }) => from));
      // Where traffic moved to a bad route, the rise is over when it moves back.
      const isOver = rise.to < buckets.length && (rise.mix !== undefined || isProvenOver(rise, until));
      return { ...rise, isOver, gap: gapOf(rise, buckets) };
    });
}
