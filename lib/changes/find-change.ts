import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import { resolveTime } from "@/lib/model/time-range";
import { endingsOf } from "@/lib/model/units";
import type { CauseKey } from "@/lib/outcome/names";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { weightsOf } from "@/lib/stats/proportion";
import { type Bucket, windowBetween } from "./buckets";
import { examplesOf } from "./examples";
import { causesBehind } from "./failures";
import { claimsOf, comparer, mixClaims } from "./findings";
import { type History, readHistory } from "./history";
import { refineRise } from "./onset";
import { placeOfSegment } from "./place";
import { badCallsOf, rankSuspects } from "./rank";
import { findRises, type Rise } from "./rise";
import { cellsInvolved } from "./routes";
import { sampleCalls } from "./sample";
import { inUtc, labelOf, riseSentence, type Told } from "./sentences";
import type { CallSource } from "./source";
import { addCounts } from "./sparse";
import { stratify } from "./strata";
import type { Suspect } from "./suspects";
import { tellsOf } from "./told";
import type { IsBad } from "./tracks";
import type { Change, Comparison } from "./types";

/** How long before the range an onset may lie. As much again is read for its baseline. */
const LOOK_BACK_MS = DAY_MS;
export const MOST_RISES = 10;
/** After so long without any call, a rise that has no end is said to have gone quiet. */
const QUIET_AFTER_MS = 30 * MINUTE_MS;
/** What the figures in a sentence must show by themselves. "1 of 1" and "50.6% to 51.3%" do not. */
const LEAST_EXACT_EVIDENCE = 6;

/** Only such a filter has a rate whose rise is worth explaining. */
export function namesBadEnding(filter: TraceFilter): boolean {
  const takesGoodRuns = endingsOf(filter).includes("answered");
  const narrows = ENDING_KEYS.some((key) => filter[key].length > 0 && !(key === "ending" && takesGoodRuns));
  return narrows && !filter.outcome.includes("ok");
}

function ceilToMinute(ms: number): Date {
  return floorTo(ms + MINUTE_MS - 1, MINUTE_MS);
}

/** The range, with the time before it in which an onset and its baseline may lie. */
export function searchedWindow({ time }: TraceFilter, now: Date): TimeWindow {
  const { from, to } = resolveTime(time, now);
  return { from: floorTo(Math.max(0, +from - LOOK_BACK_MS - DAY_MS), HOUR_MS), to: to < now ? to : ceilToMinute(+now) };
}

/** A rise that came with a new value began at that value's first call, which may be a little before its first bad one. */
function arrivalMs(first: Suspect | undefined, onsetMs: number): number {
  if (!first?.arrived || first.dimension === "input_tokens") return onsetMs;
  const firstMs = Math.min(...first.parts.map(({ stratum, test }) => stratum.calls.find(test)?.startMs ?? onsetMs));
  return Math.abs(firstMs - onsetMs) < HOUR_MS ? firstMs : onsetMs;
}

function isRise({ before, during }: Comparison): boolean {
  return before.total > 0 && evidenceOfHigher(during, before) >= LEAST_EXACT_EVIDENCE;
}

/** Whole days before the onset, so that the figures do not follow the buckets in which the rise was found. */
function baselineOf({ baselineFrom, from }: Rise, buckets: Bucket[], onset: Date): TimeWindow {
  const lengthMs = (buckets[from] as Bucket).fromMs - (buckets[baselineFrom] as Bucket).toMs;
  const fromMs = +onset - Math.max(1, Math.ceil(lengthMs / DAY_MS)) * DAY_MS;
  return windowBetween(Math.max(fromMs, (buckets[0] as Bucket).fromMs), +onset);
}

/** A stray failure of another kind, just before or after it, does not date it. */
function ofCause(rise: Rise, cause: CauseKey, buckets: Bucket[]): Rise {
  const isBad: IsBad = (series) => rise.isBad(series) && (series.cause ?? "unknown") === cause;
  const calls = new Float64Array(buckets.length);
  for (const series of rise.segment.tracks.flatMap(({ cell }) => cell.series).filter(isBad)) addCounts(calls, series);
  const hit = [...calls.keys()].filter((at) => calls[at] && at >= rise.from && at < rise.to);
  const narrowed = { ...rise, filter: { ...rise.filter, cause: [cause] }, isBad };
  if (hit.length === 0) return narrowed;
  return { ...narrowed, from: Math.min(...hit), to: rise.isOver ? Math.max(...hit) + 1 : rise.to };
}

async function explain(source: CallSource, history: History, rise: Rise, now: Date): Promise<Change | null> {
  const { filter, segment, routes, mix } = rise;
  const sample = await sampleCalls(source, history, rise, cellsInvolved(rise, segment, routes));
  const refined = refineRise(rise, history.buckets, sample);
  const strata = stratify(sample, refined);
  const suspects = mix ? [] : rankSuspects({ rise, strata });
  const [first] = suspects;

  const { buckets } = history;
  const earliestMs = Math.max((buckets[rise.baselineFrom] as Bucket).fromMs + MINUTE_MS, rise.gap?.toMs ?? 0);
  const onset = floorTo(Math.max(arrivalMs(first, refined.fromMs), earliestMs), MINUTE_MS);
  const last = ceilToMinute(Math.max(Math.min(refined.toMs, (buckets.at(-1) as Bucket).toMs), +onset + 1));
  const end = rise.isOver ? last : null;
  const rangeEnd = "to" in filter.time ? filter.time.to : undefined;
  const isQuiet = !end && Math.min(+now, +(rangeEnd ?? now)) - +last >= QUIET_AFTER_MS;
  const rose = placeOfSegment(segment);

  const compare = comparer(source, filter, baselineOf(rise, buckets, onset), { from: onset, to: end ?? rangeEnd });
  const drafts = mix ? mixClaims(mix, history.cells, rose, compare) : claimsOf(suspects, history.cells, compare);
  // The suspects were ranked on a sample. Nothing is said that the exact counts do not bear out.
  const claims = (await drafts).filter(isRise);
  const own = claims[0] ?? (await compare(rose));
  const { where, before, during } = isRise(own) ? own : await compare(rose, {});
  if (!isRise({ where, before, during })) return null;

  const causes = await causesBehind(source, { where, before, during });
  // Dated and counted by its one cause, a rise in failures has the figures of that cause's issue and fix page.
  if (causes.length === 1 && causes[0] && !soleCause(filter))
    return explain(source, history, ofCause(rise, causes[0].cause, buckets), now);

  const told: Told = {
    label: labelOf(filter),
    onset,
    end,
    gapFrom: rise.gap ? new Date(rise.gap.fromMs) : null,
    quietFrom: isQuiet ? last : null,
    causes,
    where,
    before,
    during,
  };
  const sentenceOf = (comparison: Comparison): string => riseSentence({ ...told, ...comparison }, inUtc(now));
  const inMix = sample.filter(({ cell }) => !mix || cell.route === mix.cell.route);
  const bad = first ? badCallsOf(first) : inMix.filter((call) => call.bad && strata.isDuring(call));
  const affected = first?.parts[0]?.test ?? strata.isDuring;
  return {
    ...told,
    sentence: sentenceOf(told),
    findings: claims.map((claim) => ({ ...claim, sentence: `${sentenceOf(claim)} ${claim.claim}` })),
    examples: examplesOf(
      bad,
      sample.filter((call) => !affected(call)),
      strata.strata,
    ),
  };
}

/** About the evidence that it would have had unsampled. A sampler that keeps every error must not put those first. */
function strengthOf({ evidence }: Rise, { during }: Change): number {
  return evidence * (weightsOf(during).bad / during.bad);
}

/**
 * When the share of calls or runs that ended as the filter says rose, and what explains it.
 * Each separate rise of each outcome or ending is reported, strongest first, but for those that `told` has.
 */
export async function findChanges(
  source: CallSource,
  filter: TraceFilter,
  now: Date,
  told: Promise<Change[]> | Change[] = [],
): Promise<Change[]> {
  const window = searchedWindow(filter, now);
  const earliestEndMs = +resolveTime(filter.time, now).from;
  if (earliestEndMs >= +window.to) return [];
  const history = await readHistory(source, window);
  if (history.buckets.length < 2) return [];
  const rises = await findRises(source, history, filter, {
    earliestOnsetMs: earliestEndMs - LOOK_BACK_MS,
    earliestEndMs,
  });
  const earlier = await told;
  const untold = rises.filter((rise) => !earlier.some((change) => tellsOf(change, rise, history.buckets)));
  const explained = await Promise.all(
    untold.slice(0, MOST_RISES).map(async (rise) => {
      const change = await explain(source, history, rise, now);
      return change ? [{ change, strength: strengthOf(rise, change) }] : [];
    }),
  );
  return explained
    .flat()
    .sort((one, other) => other.strength - one.strength)
    .map(({ change }) => change);
}
