import { groupBy } from "@/lib/base/group-by";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { sumOf } from "@/lib/stats/lists";
import { estimate, oddsRatio, type Proportion, shareOf } from "@/lib/stats/proportion";
import { type Bucket, bucketAt } from "./buckets";
import { leastGapMs, silenceBefore } from "./gaps";
import { emptyTimeline } from "./tracks";

export const LEAST_BAD_CALLS = 7;
export const LEAST_BASELINE_CALLS = 20;
/** A baseline is one day, so one full daily cycle. It reaches further back only to hold this many calls. */
const FULL_BASELINE_CALLS = 200;
export const LEAST_ODDS_RATIO = 2;
/** Real rates wander from hour to hour. Without this floor, enough calls would make any wobble significant. */
const LEAST_WANDER = 0.22;
/** The evidence that the calls after a rise have a lower rate, from which it counts as over. */
export const EVIDENCE_OF_END = 6;
const LEAST_SILENCE_MS = 5 * MINUTE_MS;
/** Two rises are separate when the rate was as before for this long between them, and with this much evidence. */
const LEAST_LULL_MS = 30 * MINUTE_MS;
const EVIDENCE_OF_LULL = 20;
/** Fewer bad calls just before a gap in traffic do not date a rise. */
const LEAST_BAD_BEFORE_GAP = 3;
const MOST_TRIES = 14;
/** Borrowed counts are not whole, so sums of them are not exact. */
const ROUNDING = 1e-6;

/** Calls and bad calls for each bucket. */
export interface BucketCounts {
  calls: Float64Array;
  bad: Float64Array;
  /** The buckets before this position are borrowed: they can be a baseline, but no part of a rise. */
  ownFrom?: number;
}

/** Positions of buckets: the baseline runs up to `from`, and the rise from there up to `to`. */
export interface RiseBounds {
  baselineFrom: number;
  from: number;
  to: number;
  before: Proportion;
  during: Proportion;
  evidence: number;
}

export interface SignificantStretch extends RiseBounds {
  /** The evidence that it had to reach, after allowing for how much its rate usually varies. */
  bar: number;
}

export interface ScanLimits {
  buckets: Bucket[];
  earliestOnsetMs: number;
  /** A rise that was over by now is not about the range. */
  earliestEndMs: number;
  leastEvidence: number;
}

type Between = (from: number, to: number) => Proportion;

function runningTotalsOf({ calls, bad }: BucketCounts, into = emptyTimeline(calls.length + 1)): BucketCounts {
  const { calls: callsUpTo, bad: badUpTo } = into;
  let allCalls = 0;
  let allBad = 0;
  for (let at = 0; at < calls.length; at++) {
    allCalls += calls[at] as number;
    allBad += bad[at] as number;
    callsUpTo[at + 1] = allCalls;
    badUpTo[at + 1] = allBad;
  }
  return into;
}

function rateIn({ calls, bad }: BucketCounts, from: number, to: number): Proportion {
  return { total: (calls[to] as number) - (calls[from] as number), bad: (bad[to] as number) - (bad[from] as number) };
}

function rateReader(totals: BucketCounts): Between {
  return (from, to) => rateIn(totals, from, to);
}

/** Where calls stopped coming for much longer than their usual gap, as when a canary is withdrawn. Else the end. */
function endOfCalls({ calls }: BucketCounts, { from, to, during }: RiseBounds, buckets: Bucket[]): number {
  const last = calls.findLastIndex((count) => count > 0);
  const gapMs = ((buckets[to - 1] as Bucket).toMs - (buckets[from] as Bucket).fromMs) / during.total;
  const silenceMs = (buckets.at(-1) as Bucket).toMs - (buckets[last] as Bucket).toMs;
  return silenceMs > Math.max(EVIDENCE_OF_END * gapMs, LEAST_SILENCE_MS) ? last + 1 : buckets.length;
}

/** The buckets inside a stretch that most clearly had the rate from before it, if they part it into two rises. */
function lullIn(
  { from, to, before, during }: RiseBounds,
  between: Between,
  buckets: Bucket[],
): [number, number] | undefined {
  const [usual, raised] = [estimate(before), estimate(during)];
  const [perBad, perGood] = [Math.log(usual / raised), Math.log((1 - usual) / (1 - raised))];
  let [start, sum, most] = [from + 1, 0, EVIDENCE_OF_LULL];
  let lull: [number, number] | undefined;
  for (let at = from + 1; at < to - 1; at++) {
    const { bad, total } = between(at, at + 1);
    sum += bad * perBad + (total - bad) * perGood;
    if (sum <= 0) [start, sum] = [at + 1, 0];
    else if (sum > most) [lull, most] = [[start, at + 1], sum];
  }
  if (!lull || (buckets[lull[1]] as Bucket).fromMs - (buckets[lull[0] - 1] as Bucket).toMs < LEAST_LULL_MS)
    return undefined;
  const calm = between(...lull);
  return shareOf(calm) < Math.max(LEAST_ODDS_RATIO * usual, raised / 10) ? lull : undefined;
}

/** A stretch without what only leans on it: another rise beyond a lull, or stray bad calls before a gap in traffic. */
function coreOf(stretch: RiseBounds, calls: Float64Array, between: Between, buckets: Bucket[]): RiseBounds {
  const { baselineFrom, from, to, before } = stretch;
  const part = (first: number, last: number): RiseBounds => {
    const during = between(first, last);
    return { baselineFrom, from: first, to: last, before, during, evidence: evidenceOfHigher(during, before) };
  };
  const lull = lullIn(stretch, between, buckets);
  if (lull) {
    const [earlier, later] = [part(from, lull[0]), part(lull[1], to)];
    return coreOf(earlier.evidence > later.evidence ? earlier : later, calls, between, buckets);
  }
  const gapMs = leastGapMs(buckets, baselineFrom, from, before.total);
  let core = stretch;
  for (let at = from + 1; at < to; at++) {
    const head = between(core.from, at);
    if (head.bad >= LEAST_BAD_BEFORE_GAP && evidenceOfHigher(head, before) >= EVIDENCE_OF_END) break;
    const silence = calls[at] ? silenceBefore(calls, buckets, at) : undefined;
    if (silence && silence.toMs - silence.fromMs >= gapMs) core = part(at, to);
  }
  return core;
}

/** Pearson's chi-squared bounds the evidence from above, and needs no logarithm. Nearly every stretch fails it. */
function mayPass(bad: number, calls: number, badBefore: number, callsBefore: number, least: number): boolean {
  const lead = bad * callsBefore - badBefore * calls;
  const all = calls + callsBefore;
  const allBad = bad + badBefore;
  return lead * Math.abs(lead) * all > least * calls * callsBefore * allBad * (all - allBad);
}

function stronger(
  totals: BucketCounts,
  baselineFrom: number,
  from: number,
  to: number,
  least: number,
): RiseBounds | null {
  const before = rateIn(totals, baselineFrom, from);
  const during = rateIn(totals, from, to);
  const { bad, total } = during;
  if (bad < LEAST_BAD_CALLS || bad * (before.total - before.bad) < LEAST_ODDS_RATIO * before.bad * (total - bad))
    return null;
  const evidence = evidenceOfHigher(during, before);
  return evidence > least ? { baselineFrom, from, to, before, during, evidence } : null;
}

const daysBefore = new WeakMap<Bucket[], Int32Array>();

/** For each bucket, the position of the one a day before it. */
function dayBeforeEach(buckets: Bucket[]): Int32Array {
  const known = daysBefore.get(buckets);
  if (known) return known;
  const positions = Int32Array.from(buckets, ({ fromMs }) => bucketAt(buckets, fromMs - DAY_MS));
  daysBefore.set(buckets, positions);
  return positions;
}

/** Tries every start, with lengths that grow by half. This runs millions of times, so it makes no object in vain. */
function bestStart(timeline: BucketCounts, totals: BucketCounts, limits: ScanLimits): RiseBounds | null {
  const dayBefore = dayBeforeEach(limits.buckets);
  const { calls, bad } = totals;
  const { calls: callsIn, bad: badIn } = timeline;
  const count = dayBefore.length;
  const allBad = bad[count] as number;
  let best: RiseBounds | null = null;
  let least = limits.leastEvidence;
  let baselineFrom = 0;
  for (let from = timeline.ownFrom ?? 1; from < count; from++) {
    if (badIn[from] === 0) continue;
    const badSoFar = bad[from] as number;
    const callsSoFar = calls[from] as number;
    if (badSoFar > allBad - LEAST_BAD_CALLS + ROUNDING) break;
    while (baselineFrom < (dayBefore[from] as number)) {
      if (callsSoFar - (calls[baselineFrom + 1] as number) < FULL_BASELINE_CALLS) break;
      baselineFrom++;
    }
    const badBefore = badSoFar - (bad[baselineFrom] as number);
    const callsBefore = callsSoFar - (calls[baselineFrom] as number);
    if (callsBefore < LEAST_BASELINE_CALLS) continue;
    if ((badIn[from] as number) * callsBefore <= badBefore * (callsIn[from] as number)) continue;
    // The lowest rate that has the least odds ratio.
    const leastRate = (LEAST_ODDS_RATIO * badBefore) / (callsBefore + (LEAST_ODDS_RATIO - 1) * badBefore) - ROUNDING;
    for (let length = 1, to = from; to < count; length += (length + 1) >> 1) {
      to = Math.min(from + length, count);
      const badDuring = (bad[to] as number) - badSoFar;
      const callsDuring = (calls[to] as number) - callsSoFar;
      if (badDuring < LEAST_BAD_CALLS || badDuring < leastRate * callsDuring) continue;
      if (!mayPass(badDuring, callsDuring, badBefore, callsBefore, least)) continue;
      best = stronger(totals, baselineFrom, from, to, least) ?? best;
      least = best?.evidence ?? least;
    }
  }
  return best;
}

/** For the running totals of one timeline at a time. */
let room = emptyTimeline(0);

/** The best start, with the best of all ends. */
function strongestStretch(timeline: BucketCounts, limits: ScanLimits): RiseBounds | undefined {
  const { buckets } = limits;
  const count = buckets.length;
  if (room.calls.length <= count) room = emptyTimeline(count + 1);
  const totals = runningTotalsOf(timeline, room);
  const start = bestStart(timeline, totals, limits);
  if (!start) return undefined;
  let best = start;
  for (let to = start.from + 1; to < count; to++)
    best = stronger(totals, start.baselineFrom, start.from, to, best.evidence) ?? best;
  const between = rateReader(totals);
  const core = coreOf(best, timeline.calls, between, buckets);
  const hasEnded = core.to < best.to || evidenceOfHigher(core.during, between(core.to, count)) >= EVIDENCE_OF_END;
  const to = hasEnded ? core.to : endOfCalls(timeline, core, buckets);
  return { ...core, to, during: between(core.from, to) };
}

/** How many times chance alone the count of bad calls varies, judged by the baseline's hours. */
function dispersionOf(
  { baselineFrom, from, to, before, during }: RiseBounds,
  between: Between,
  buckets: Bucket[],
): number {
  const usual = estimate(before);
  const positions = Array.from({ length: from - baselineFrom }, (_, offset) => baselineFrom + offset);
  const hours = [...groupBy(positions, (at) => Math.floor((buckets[at] as Bucket).fromMs / HOUR_MS)).values()]
    .map((inHour) => between(inHour[0] as number, (inHour.at(-1) as number) + 1))
    .map(({ bad, total: calls }) => ({ expected: usual * calls, squared: (bad - usual * calls) ** 2 }))
    .sort((one, other) => one.squared - other.squared);
  // One wild hour is an earlier incident, not the usual noise.
  const plain = hours.slice(0, -1);
  const [expected, squared] = [sumOf(plain, (hour) => hour.expected), sumOf(plain, (hour) => hour.squared)];
  const clumping = expected >= LEAST_BAD_CALLS ? squared / expected : 1;
  const perHour = Math.max(1, expected / Math.max(1, plain.length));
  const expectedDuring = usual * during.total;
  // Over a long rise, the swings of single hours partly cancel.
  const lengthMs = (buckets[to - 1] as Bucket).toMs - (buckets[from] as Bucket).fromMs;
  const wander = Math.max(LEAST_WANDER ** 2, (clumping - 1) / perHour / Math.sqrt(Math.max(1, lengthMs / HOUR_MS)));
  // The baseline's own rate is no surer than its length allows.
  const exposed = 1 / (1 / expectedDuring + 1 / (before.bad + 0.5));
  return Math.max(clumping, 1 + wander * exposed * (1 - usual));
}

/** The same hours of the day before or after were about as bad: a nightly batch, a daily peak. */
function isDaily({ from, to, during, before }: RiseBounds, between: Between, buckets: Bucket[]): boolean {
  const [fromMs, toMs] = [(buckets[from] as Bucket).fromMs, (buckets[to - 1] as Bucket).toMs];
  if (toMs - fromMs > DAY_MS - 4 * HOUR_MS) return false;
  return [-DAY_MS, DAY_MS].some((shift) => {
    const last = bucketAt(buckets, toMs + shift - 1);
    const overlaps = (buckets[last]?.fromMs ?? Number.POSITIVE_INFINITY) < toMs + shift;
    const then = between(bucketAt(buckets, fromMs + shift), overlaps ? last + 1 : last);
    const wasRaised = then.bad >= LEAST_BAD_CALLS / 2 && shareOf(then) > shareOf(before);
    return wasRaised && oddsRatio(during, then) < LEAST_ODDS_RATIO;
  });
}

function without({ calls, bad, ownFrom }: BucketCounts, from: number, to: number): BucketCounts {
  return { ownFrom, calls: calls.slice().fill(0, from, to), bad: bad.slice().fill(0, from, to) };
}

/** They overlap, or too little time lies between them to tell them apart. */
export function adjoin(one: RiseBounds, other: RiseBounds, buckets: Bucket[]): boolean {
  const [from, to] = [Math.max(one.from, other.from), Math.min(one.to, other.to)];
  return from <= to || (buckets[from] as Bucket).fromMs - (buckets[to - 1] as Bucket).toMs < LEAST_LULL_MS;
}

/** The gap in traffic before a rise. The first few calls after it may have been good by chance. */
export function gapBefore(
  { baselineFrom, from, to }: RiseBounds,
  whole: BucketCounts,
  buckets: Bucket[],
): Bucket | undefined {
  const between = rateReader(runningTotalsOf(whole));
  const [gapMs, during] = [
    leastGapMs(buckets, baselineFrom, from, between(baselineFrom, from).total),
    between(from, to),
  ];
  for (let at = from; at > baselineFrom && evidenceOfHigher(during, between(at, from)) < EVIDENCE_OF_END; at--) {
    const silence = whole.calls[at] ? silenceBefore(whole.calls, buckets, at) : undefined;
    if (silence && silence.toMs - silence.fromMs >= gapMs) return silence;
  }
  return undefined;
}

/**
 * The significant rises, strongest first. Each is set aside once it is found, so that it cannot hide another, and so
 * is one that is too old, or daily.
 */
export function findStretches(whole: BucketCounts, limits: ScanLimits): SignificantStretch[] {
  const { buckets, earliestOnsetMs, earliestEndMs, leastEvidence } = limits;
  const found: SignificantStretch[] = [];
  let timeline = whole;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const stretch = strongestStretch(timeline, limits);
    if (!stretch) break;
    const { from, to } = stretch;
    const between = rateReader(runningTotalsOf(whole));
    const isNews = (buckets[to - 1] as Bucket).toMs > earliestEndMs && !isDaily(stretch, between, buckets);
    if (isNews && (buckets[from] as Bucket).toMs <= earliestOnsetMs) {
      timeline = without(timeline, 0, from);
      continue;
    }
    if (isNews) {
      const bar = leastEvidence * dispersionOf(stretch, rateReader(runningTotalsOf(timeline)), buckets);
      if (stretch.evidence < bar) break;
      const known = found.find((one) => adjoin(one, stretch, buckets));
      if (!known) found.push({ ...stretch, bar });
      // A rate that fell, but not to where it was, is the same rise going on.
      else if (from >= known.to) Object.assign(known, { to, during: between(known.from, to) });
    }
    timeline = without(timeline, from, to);
  }
  return found;
}
