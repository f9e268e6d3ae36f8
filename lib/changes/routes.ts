import { groupBy } from "@/lib/base/group-by";
import { isOneOf } from "@/lib/base/values";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { bestOf, sumOf } from "@/lib/stats/lists";
import { oddsRatio, type Proportion, shareOf, sumProportions } from "@/lib/stats/proportion";
import type { Cell } from "./history";
import { LEAST_ODDS_RATIO, type RiseBounds, type SignificantStretch } from "./scan";
import { ROUTE, type Segment } from "./segments";
import { isActiveBetween, type Track, trackBetween } from "./tracks";
import { estimatedBetween } from "./weighing";

/** A route outside the segment is examined too when it rose with this much evidence, and this share of the rise's. */
const [EVIDENCE_TO_JOIN, SHARE_TO_JOIN] = [7, 0.08];
/** From this share of the extra bad calls, the rise is put down to the mix of routes. */
const MIX_SHARE = 0.6;
const LEAST_MIX_GROWTH = 2;
/** Of the bar that a rise cleared, the share that it must still clear against the rates of its own routes. */
const ADJUSTED_SHARE = 0.8;
const LEAST_KNOWN_CALLS = 40;

export interface RouteChange {
  tracks: Track[];
  before: Proportion;
  during: Proportion;
  /** The parts of `during`. */
  cells: (Proportion & { cell: Cell })[];
}

export function rateBetween(tracks: Track[], from: number, to: number): Proportion {
  const rate = { bad: 0, total: 0 };
  for (const track of tracks) {
    if (!isActiveBetween(track, from, to)) continue;
    const { bad, total } = trackBetween(track, from, to);
    rate.bad += bad;
    rate.total += total;
  }
  return rate;
}

export function routeChanges(tracks: Track[], { baselineFrom, from, to }: RiseBounds): Map<string, RouteChange> {
  return new Map(
    [...groupBy(tracks, ({ cell }) => cell.route)].map(([route, onRoute]) => {
      const cells = onRoute
        .filter((track) => isActiveBetween(track, from, to))
        .map((track) => {
          const { bad, total } = trackBetween(track, from, to);
          return { bad, total, cell: track.cell };
        })
        .filter(({ total }) => total > 0);
      const before = rateBetween(onRoute, baselineFrom, from);
      return [route, { tracks: onRoute, before, during: sumProportions(cells), cells }];
    }),
  );
}

/** Every cell of the routes that took part in the rise. */
export function cellsInvolved(rise: RiseBounds, segment: Segment, routes: Map<string, RouteChange>): Cell[] {
  const inSegment = routeChanges(segment.tracks, rise);
  return [...routes]
    .filter(([route, { before, during }]) => {
      if (inSegment.get(route)?.during.bad) return true;
      const least = Math.max(EVIDENCE_TO_JOIN, SHARE_TO_JOIN * rise.evidence);
      return evidenceOfHigher(during, before) >= least && oddsRatio(during, before) >= LEAST_ODDS_RATIO;
    })
    .flatMap(([, { tracks }]) => tracks.map(({ cell }) => cell));
}

/** The segment's calls on each route, with the rate that they would have if the route had stayed as it was. */
function expectations(
  rise: RiseBounds,
  segment: Segment,
  routes: Map<string, RouteChange>,
): { whole: RouteChange; during: Proportion; usual: number }[] {
  return [...routeChanges(segment.tracks, rise)].map(([route, { before, during }]) => {
    const whole = routes.get(route) as RouteChange;
    // A new route has no rate to have kept: all that it brings is a change of mix.
    const known = [before, whole.before].find(({ total: calls }) => calls >= LEAST_KNOWN_CALLS);
    return {
      whole,
      during,
      usual: shareOf(known ?? (whole.before.total >= LEAST_KNOWN_CALLS / 5 ? whole.before : during)),
    };
  });
}

/** A model's or a release's rate also moves when its callers change. That is no rise of its own. */
export function roseWithinRoutes(
  rise: SignificantStretch,
  segment: Segment,
  routes: Map<string, RouteChange>,
): boolean {
  const { before, during, bar } = rise;
  const expected = sumOf(expectations(rise, segment, routes), (route) => route.usual * route.during.total);
  const adjusted = { total: before.total, bad: (before.total * expected) / during.total };
  return oddsRatio(during, adjusted) >= LEAST_ODDS_RATIO && evidenceOfHigher(during, adjusted) >= ADJUSTED_SHARE * bar;
}

export interface MixShift {
  cell: Cell;
  /** The route's share of all calls. */
  shareBefore: number;
  shareDuring: number;
}

/** The route whose growth explains the rise, if routes kept their own rates and only their shares moved. */
export function findMixShift(
  rise: RiseBounds,
  segment: Segment,
  routes: Map<string, RouteChange>,
): MixShift | undefined {
  if (segment.user || segment.grouping.some((dimension) => !isOneOf(ROUTE, dimension))) return undefined;
  const overall = shareOf(rise.before);
  const parts = expectations(rise, segment, routes).map(({ whole, during, usual }) => ({
    whole,
    extra: during.bad - overall * during.total,
    byMix: (usual - overall) * during.total,
  }));
  const [extra, byMix] = [sumOf(parts, (part) => part.extra), sumOf(parts, (part) => part.byMix)];
  const top = bestOf(parts, (part) => part.byMix);
  if (!top || extra <= 0 || Math.min(top.byMix, byMix) < MIX_SHARE * extra) return undefined;
  const cellsOf = ({ tracks }: RouteChange): Cell[] => tracks.map(({ cell }) => cell);
  const shareBetween = (from: number, to: number): number =>
    estimatedBetween(cellsOf(top.whole), from, to) / estimatedBetween([...routes.values()].flatMap(cellsOf), from, to);
  const [shareBefore, shareDuring] = [shareBetween(rise.baselineFrom, rise.from), shareBetween(rise.from, rise.to)];
  if (shareDuring < LEAST_MIX_GROWTH * shareBefore) return undefined;
  return { cell: (top.whole.tracks[0] as Track).cell, shareBefore, shareDuring };
}
