import { evidenceOfHigher } from "@/lib/stats/compare";
import { oddsRatio, type Proportion, remainder } from "@/lib/stats/proportion";
import { rateBetween } from "./routes";
import { LEAST_ODDS_RATIO, type RiseBounds } from "./scan";
import type { Segment } from "./segments";

/** Of a part's bad calls, the share that must lie within the wider rise. */
const LEAST_SHARE_WITHIN = 0.75;
const EVIDENCE_OF_OTHERS = 6;

type SegmentRise = RiseBounds & { segment: Segment };

/**
 * Whether the other calls on a part's routes had its trouble too, at the same time. Someone who was busy during an
 * outage and then left has the stronger rise, since no good calls of theirs end it, but is not its cause.
 */
export function sharesTrouble(part: SegmentRise, wider: SegmentRise): boolean {
  const { baselineFrom, from, to } = wider;
  if (wider.segment.user || wider.during.bad <= part.during.bad) return false;
  const [start, end] = [Math.max(from, part.from), Math.min(to, part.to)];
  if (start >= end) return false;
  const cells = new Set(wider.segment.tracks.map(({ cell }) => cell));
  const own = part.segment.tracks.filter(({ cell }) => cells.has(cell));
  if (rateBetween(own, start, end).bad < LEAST_SHARE_WITHIN * part.during.bad) return false;
  const routes = new Set(own.map(({ cell }) => cell.route));
  const all = wider.segment.tracks.filter(({ cell }) => routes.has(cell.route));
  const others = (first: number, last: number): Proportion =>
    remainder(rateBetween(all, first, last), rateBetween(own, first, last));
  const [before, during] = [others(baselineFrom, from), others(from, to)];
  return evidenceOfHigher(during, before) >= EVIDENCE_OF_OTHERS && oddsRatio(during, before) >= LEAST_ODDS_RATIO;
}
