import type { Cell } from "./history";
import type { Rise } from "./rise";
import { LEAST_ODDS_RATIO } from "./scan";
import { type Track, totalOf } from "./segments";
import type { Rate } from "./source";
import { bestOf, evidenceOfHigher, groupsOf, oddsRatio, shareOf, sumOf } from "./statistics";

/** A route outside the segment is examined too when it rose with this much evidence, and this share of the rise's. */
const [EVIDENCE_TO_JOIN, SHARE_TO_JOIN] = [7, 0.05];
/** From this share of the extra bad calls, the rise is put down to the mix of routes. */
const MIX_SHARE = 0.6;
const LEAST_KNOWN_CALLS = 10;

export interface RouteChange {
  tracks: Track[];
  before: Rate;
  during: Rate;
}

function rateBetween(tracks: Track[], from: number, to: number): Rate {
  return {
    bad: sumOf(tracks, ({ bad }) => totalOf(bad, from, to)),
    calls: sumOf(tracks, ({ calls }) => totalOf(calls, from, to)),
  };
}

export function routeChanges(tracks: Track[], { baselineFrom, from, to }: Rise): Map<string, RouteChange> {
  return new Map(
    [...groupsOf(tracks, ({ cell }) => cell.route)].map(([route, onRoute]) => [
      route,
      { tracks: onRoute, before: rateBetween(onRoute, baselineFrom, from), during: rateBetween(onRoute, from, to) },
    ]),
  );
}

/** Every cell of the routes that took part in the rise. */
export function cellsInvolved(rise: Rise, routes: Map<string, RouteChange>): Cell[] {
  const inSegment = routeChanges(rise.segment.tracks, rise);
  return [...routes]
    .filter(([route, { before, during }]) => {
      if (inSegment.get(route)?.during.bad) return true;
      const least = Math.max(EVIDENCE_TO_JOIN, SHARE_TO_JOIN * rise.evidence);
      return evidenceOfHigher(during, before) >= least && oddsRatio(during, before) >= LEAST_ODDS_RATIO;
    })
    .flatMap(([, { tracks }]) => tracks.map(({ cell }) => cell));
}

export interface MixShift {
  cell: Cell;
  /** The route's share of all calls. */
  shareBefore: number;
  shareDuring: number;
}

/** The route whose growth explains the rise, if routes kept their own rates and only their shares moved. */
export function findMixShift(rise: Rise, routes: Map<string, RouteChange>): MixShift | undefined {
  if (rise.segment.user) return undefined;
  const usual = shareOf(rise.before);
  const parts = [...routeChanges(rise.segment.tracks, rise)].map(([route, { during }]) => {
    const whole = routes.get(route) as RouteChange;
    // A new route has no rate to have kept: all that it brings is a change of mix.
    const ownRate = shareOf(whole.before.calls >= LEAST_KNOWN_CALLS ? whole.before : during);
    return { whole, extra: during.bad - usual * during.calls, byMix: (ownRate - usual) * during.calls };
  });
  const extra = sumOf(parts, (part) => part.extra);
  const top = bestOf(parts, ({ byMix }) => byMix);
  if (
    !top ||
    extra <= 0 ||
    Math.min(
      top.byMix,
      sumOf(parts, (part) => part.byMix),
    ) <
      MIX_SHARE * extra
  )
    return undefined;
  const all = [...routes.values()];
  const shareBefore = top.whole.before.calls / sumOf(all, ({ before }) => before.calls);
  const shareDuring = top.whole.during.calls / sumOf(all, ({ during }) => during.calls);
  return shareDuring > shareBefore
    ? { cell: (top.whole.tracks[0] as Track).cell, shareBefore, shareDuring }
    : undefined;
}
