import { outcomeBits } from "@/lib/outcome/bits";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { sumOf } from "@/lib/stats/lists";
import type { Proportion } from "@/lib/stats/proportion";
import type { CountedSeries } from "./history";
import type { Rise } from "./rise";
import { type RouteChange, rateBetween, routeChanges } from "./routes";
import { EVIDENCE_OF_END } from "./scan";
import { callsBetween, totalBetween } from "./sparse";
import type { Track } from "./tracks";

/** The routes that held this share of a rise must be seen to be well again. */
const PROVEN_SHARE = 0.75;
const MUTE = outcomeBits(["failed", "cancelled", "not_reported", "likely_truncated"]);

/** It cannot show that the trouble is gone: it failed first, or its ending is not known. */
function isMute({ outcomes, ending }: CountedSeries): boolean {
  return ending ? ending === "failed" || ending === "cancelled" || ending === "unknown" : (outcomes & MUTE) !== 0;
}

function rateAfter({ baselineFrom, from, to, isBad }: Omit<Rise, "isOver">, route: Track[], until: number): Proportion {
  const all = route.flatMap(({ cell }) => cell.series);
  const mute = all.filter((series) => isMute(series) && !isBad(series));
  const { bad, total } = rateBetween(route, to, until);
  // Some senders never say more.
  const isUsual = 2 * totalBetween(mute, baselineFrom, from) > rateBetween(route, baselineFrom, from).total;
  const telling = isUsual ? total : total - totalBetween(mute, to, until);
  // A sampled call is one call's proof, however many it stands for.
  const scale = all.reduce((most, one) => (one.worth > most && callsBetween(one, to, until) > 0 ? one.worth : most), 1);
  return { bad: bad / scale, total: telling / scale };
}

/**
 * Whether the good calls up to a bucket prove a rise over. Each route that had it gives its own share of the proof,
 * so a route that went quiet is not cleared by the others.
 */
export function isProvenOver(rise: Omit<Rise, "isOver">, until: number): boolean {
  const parts = [...routeChanges(rise.segment.tracks, rise)].map(([route, own]) => {
    const whole = rise.routes.get(route) as RouteChange;
    const fall = ({ during, tracks }: RouteChange): number => evidenceOfHigher(during, rateAfter(rise, tracks, until));
    // A release that was rolled back has no calls of its own, but its route has.
    return { bad: own.during.bad, evidence: Math.max(fall(whole), rise.segment.user ? 0 : fall(own)) };
  });
  const perBadCall = EVIDENCE_OF_END / PROVEN_SHARE / sumOf(parts, ({ bad }) => bad);
  return sumOf(parts, ({ bad, evidence }) => Math.min(evidence, bad * perBadCall)) >= EVIDENCE_OF_END;
}
