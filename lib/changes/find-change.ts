import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { resolveTime } from "@/lib/model/time-range";
import { endingsOf } from "@/lib/model/units";
import { shareOf } from "@/lib/stats/proportion";
import { examplesOf } from "./examples";
import { claimsOf, comparer, mixClaims } from "./findings";
import { type Bucket, type History, readHistory, windowBetween } from "./history";
import { refineRise } from "./onset";
import { placeOfSegment } from "./place";
import { badCallsOf, rankSuspects } from "./rank";
import { findRises, type Rise } from "./rise";
import { cellsInvolved } from "./routes";
import { sampleCalls } from "./sample";
import { labelOf, riseSentence } from "./sentences";
import type { CallSource } from "./source";
import { stratify } from "./strata";
import type { Suspect } from "./suspects";
import type { Change, Comparison } from "./types";

/** How long before the range an onset may lie. As much again is read for its baseline. */
const LOOK_BACK_MS = DAY_MS;

/** Only such a filter has a rate whose rise is worth explaining. */
export function namesBadEnding(filter: TraceFilter): boolean {
  const takesGoodRuns = endingsOf(filter).includes("answered");
  const narrows = ENDING_KEYS.some((key) => filter[key].length > 0 && !(key === "ending" && takesGoodRuns));
  return narrows && !filter.outcome.includes("ok");
}

function ceilToMinute(ms: number): Date {
  return floorTo(ms + MINUTE_MS - 1, MINUTE_MS);
}

/** A rise that came with a new value began at that value's first call, which may be a little before its first bad one. */
function arrivalMs(first: Suspect | undefined, onsetMs: number): number {
  if (!first?.arrived || first.dimension === "input_tokens") return onsetMs;
  const firstMs = Math.min(...first.parts.map(({ stratum, test }) => stratum.calls.find(test)?.startMs ?? onsetMs));
  return Math.abs(firstMs - onsetMs) < HOUR_MS ? firstMs : onsetMs;
}

function isRise({ before, during }: Comparison): boolean {
  return before.total > 0 && shareOf(during) > shareOf(before);
}

async function explain(source: CallSource, history: History, rise: Rise, now: Date): Promise<Change | null> {
  const { filter, segment, routes, mix } = rise;
  const sample = await sampleCalls(source, history, rise, cellsInvolved(rise, segment, routes));
  const refined = refineRise(rise, history.buckets, sample);
  const strata = stratify(sample, refined);
  const suspects = mix ? [] : rankSuspects({ rise, strata });
  const [first] = suspects;

  const baselineMs = (history.buckets[rise.baselineFrom] as Bucket).fromMs;
  const onset = floorTo(Math.max(arrivalMs(first, refined.fromMs), baselineMs + MINUTE_MS), MINUTE_MS);
  const end = Number.isFinite(refined.toMs) ? ceilToMinute(Math.max(refined.toMs, +onset + 1)) : null;
  const until = end ?? ("to" in filter.time ? filter.time.to : undefined);
  const compare = comparer(source, filter, windowBetween(baselineMs, +onset), { from: onset, to: until });
  const rose = placeOfSegment(segment);
  const drafts = mix ? mixClaims(mix, history.cells, rose, compare) : claimsOf(suspects, history.cells, compare);
  // The suspects were ranked on a sample. Nothing is said that the exact counts do not bear out.
  const claims = (await drafts).filter(isRise);
  const own = claims[0] ?? (await compare(rose));
  const { where, before, during } = isRise(own) ? own : await compare(rose, {});
  if (!isRise({ where, before, during })) return null;

  const label = labelOf(filter);
  const sentenceOf = (comparison: Comparison): string => riseSentence(label, comparison, { onset, end }, now);
  const inMix = sample.filter(({ cell }) => !mix || cell.route === mix.cell.route);
  const bad = first ? badCallsOf(first) : inMix.filter((call) => call.bad && strata.isDuring(call));
  const affected = first?.parts[0]?.test ?? strata.isDuring;
  return {
    label,
    onset,
    end,
    where,
    before,
    during,
    sentence: sentenceOf({ where, before, during }),
    findings: claims.map((claim) => ({ ...claim, sentence: `${sentenceOf(claim)} ${claim.claim}` })),
    examples: examplesOf(
      bad,
      sample.filter((call) => !affected(call)),
    ),
  };
}

/**
 * When the share of calls or runs that ended as the filter says rose, and what explains it.
 * Of several outcomes or endings, the `most` with the strongest rises are reported, strongest first.
 */
export async function findChanges(source: CallSource, filter: TraceFilter, now: Date, most = 1): Promise<Change[]> {
  const range = resolveTime(filter.time, now);
  const earliestOnsetMs = +range.from - LOOK_BACK_MS;
  const window = {
    from: floorTo(Math.max(0, earliestOnsetMs - DAY_MS), HOUR_MS),
    to: range.to < now ? range.to : ceilToMinute(+now),
  };
  if (range.from >= window.to) return [];
  const history = await readHistory(source, window);
  if (history.buckets.length < 2) return [];
  const rises = await findRises(source, history, filter, { earliestOnsetMs, earliestEndMs: +range.from });
  const changes = await Promise.all(rises.slice(0, most).map((rise) => explain(source, history, rise, now)));
  return changes.filter((change) => change !== null);
}
