import { groupBy } from "@/lib/base/group-by";
import { type Limited, type LimitShift, limitShift } from "@/lib/model/call-sites";
import { ownNamesIn } from "@/lib/model/own-dimensions";
import { compareRates, type RateRule } from "@/lib/stats/compare";
import { bestOf, quantilesOf, sumOf } from "@/lib/stats/lists";
import type { Proportion } from "@/lib/stats/proportion";
import { rateOf, type SampledCall } from "./sample";
import { isNamed } from "./segments";
import { COUNTED_DIMENSIONS } from "./source";
import type { Strata, Stratum, Test } from "./strata";
import type { FindingDimension, NamedDimension } from "./types";

const MOST_VALUES = 4;
/** A value has arrived on a route when its share of the calls at least doubled, beyond chance. */
const ARRIVAL: RateRule = { evidence: 4, leastFactor: 2 };
const LEAST_INPUT_GROWTH = 1.5;
const LEAST_LATEST = 60;
const HANDED_ON = 0.2;
const QUARTILES = [0.25, 0.5, 0.75];
const CUTS = [0, 0.05, 0.15, 0.3, 0.5];

export interface StratumTest {
  stratum: Stratum;
  test: Test;
  fit: number;
}

/** A possible explanation: a set of calls that may have a rate of its own on each route. */
export interface Suspect {
  dimension: FindingDimension;
  value: string;
  /** The value arrived with the rise. Otherwise it was there before, and its calls began to end differently. */
  arrived: boolean;
  /** What a number was before. */
  previous?: number;
  /** No call has that limit any more, though some keep another. */
  isPreviousGone?: boolean;
  /** The routes that it explains, best first. */
  parts: StratumTest[];
  fit: number;
}

export function valueIn(call: SampledCall, dimension: NamedDimension): string | null {
  return dimension === "user" ? call.user : (call.cell.dimensions[dimension] ?? null);
}

/** Most common first. */
export function commonValues<Value>(calls: SampledCall[], read: (call: SampledCall) => Value): Value[] {
  return [...groupBy(calls, read)]
    .map(([value, own]) => ({ value, calls: rateOf(own).total }))
    .sort((one, other) => other.calls - one.calls)
    .map(({ value }) => value);
}

/** The calls that pass a test, as a rate with as much evidence as the sample has. */
function passing(calls: SampledCall[], test: Test): Proportion {
  const share = sumOf(calls, (call) => (test(call) ? call.weight : 0)) / sumOf(calls, ({ weight }) => weight);
  return { bad: share * calls.length, total: calls.length };
}

function hasArrived(stratum: Stratum, test: Test): boolean {
  const during = passing(stratum.during, test);
  if (!during.bad) return false;
  return compareRates(during, passing(stratum.before, test), ARRIVAL) === "higher";
}

function ranked(parts: StratumTest[]): Pick<Suspect, "parts" | "fit"> {
  return {
    parts: parts.filter(({ fit }) => fit > 0).sort((one, other) => other.fit - one.fit),
    fit: sumOf(parts, ({ fit }) => fit),
  };
}

export function partsOf({ strata, fitOn }: Strata, test: Test, only = strata): Pick<Suspect, "parts" | "fit"> {
  return ranked(only.map((stratum) => ({ stratum, test, fit: fitOn(stratum, test) })));
}

/**
 * A run has the model of its last word. Where earlier runs began on one model and answered on another, those that now
 * end on the first have only stopped sooner.
 */
function withoutEarlyStops({ before, bad }: Stratum): SampledCall[] {
  const handedOn = before.filter(
    ({ stored, cell }) => stored.firstModel && stored.firstModel !== cell.dimensions.model,
  );
  const byModel = groupBy(handedOn, ({ stored }) => stored.firstModel);
  return bad.filter(({ cell }) => (byModel.get(cell.dimensions.model)?.length ?? 0) <= HANDED_ON * before.length);
}

/**
 * What arrived is judged by all of its calls, so a release that ran well for an hour fits worse than the clock.
 * What was there before is judged by its calls during the rise.
 */
function namedSuspects(all: Strata, dimension: NamedDimension): Suspect[] {
  const read = (call: SampledCall): string | null => valueIn(call, dimension);
  const isOfLastWord = dimension === "model" || dimension === "provider";
  const harmed = all.strata.map((stratum) => ({
    stratum,
    bad: isOfLastWord ? withoutEarlyStops(stratum) : stratum.bad,
  }));
  const values = commonValues(
    harmed.flatMap(({ bad }) => bad),
    read,
  ).filter(isNamed);
  return values.slice(0, MOST_VALUES).flatMap((value) => {
    const has: Test = (call) => read(call) === value;
    const touched = harmed.filter(({ bad }) => bad.some(has)).map(({ stratum }) => stratum);
    const reached = touched.filter((stratum) => hasArrived(stratum, has));
    return [
      { dimension, value, arrived: true, ...partsOf(all, has, reached) },
      { dimension, value, arrived: false, ...partsOf(all, (call) => all.isDuring(call) && has(call), touched) },
    ];
  });
}

type NumberOf = (call: SampledCall) => number | null;

function valuesOf(calls: SampledCall[], read: NumberOf): { value: number; weight: number }[] {
  return calls
    .filter((call) => read(call) !== null)
    .map((call) => ({ value: read(call) as number, weight: call.weight }));
}

function median(calls: SampledCall[], read: NumberOf): number | undefined {
  return quantilesOf(valuesOf(calls, read), [0.5])[0];
}

/** Tests for being at or past a cut through the bad calls' values, upwards or downwards. */
function cutsThrough(bad: SampledCall[], read: NumberOf, direction: 1 | -1): Test[] {
  const signed: NumberOf = (call) => (read(call) === null ? null : direction * (read(call) as number));
  const cuts = new Set(quantilesOf(valuesOf(bad, signed), CUTS));
  return [...cuts].map((cut) => (call) => (signed(call) ?? Number.NEGATIVE_INFINITY) >= cut);
}

/** Each site may have a number of its own, as when a release halves every limit. The best site's is reported. */
function numberSuspect(
  { strata, fitOn }: Strata,
  dimension: FindingDimension,
  read: NumberOf,
  testsOn: (stratum: Stratum) => Test[],
  pastOf: (best: StratumTest) => Pick<Suspect, "previous" | "isPreviousGone">,
): Suspect[] {
  const { parts, fit } = ranked(
    strata.flatMap((stratum) => {
      const tests = testsOn(stratum).filter((test) => hasArrived(stratum, test));
      const options = tests.map((test) => ({ stratum, test, fit: fitOn(stratum, test) }));
      return bestOf(options, (option) => option.fit) ?? [];
    }),
  );
  const [best] = parts;
  const value = best && median(best.stratum.during.filter(best.test), read);
  if (!best || value === undefined) return [];
  return [{ dimension, value: String(value), ...pastOf(best), arrived: true, parts, fit }];
}

/** What held just before the rise, which an earlier change may have set. */
function latest(before: SampledCall[]): SampledCall[] {
  return before.slice(-Math.max(LEAST_LATEST, before.length >> 3));
}

function shiftBetween(earlier: SampledCall[], later: SampledCall[]): LimitShift | undefined {
  const limits = (calls: SampledCall[]): Limited[] =>
    calls.map(({ maxTokens, weight }) => ({ limit: maxTokens, weight }));
  return limitShift(limits(earlier), limits(later));
}

/** Beside a canary the old limit lives on, but only in other releases. */
function shiftOn({ before, during, bad }: Stratum): LimitShift | undefined {
  const [release] = commonValues(bad, (call) => valueIn(call, "release"));
  return shiftBetween(
    latest(before),
    during.filter((call) => valueIn(call, "release") === release),
  );
}

function limitSuspects(all: Strata): Suspect[] {
  const read: NumberOf = ({ maxTokens }) => maxTokens;
  function testsOn(stratum: Stratum): Test[] {
    const { bad, before } = stratum;
    const shift = shiftOn(stratum);
    // A run that stops early has the limit of another of its calls, so only a limit that is gone was changed.
    if (bad[0]?.ending && !shift?.isGone) return [];
    const limits = commonValues(bad, read).slice(0, 2);
    // Another call of the route may have had the new limit all along.
    const earliest = before.slice(0, before.length >> 1);
    const wasShared = shift?.isGone && shift.to !== null && earliest.some((call) => call.maxTokens === shift.to);
    return [
      ...limits.flatMap((limit) => (limit === null ? [] : [(call: SampledCall) => call.maxTokens === limit])),
      ...cutsThrough(bad, read, -1),
      ...cutsThrough(bad, read, 1),
      ...(wasShared ? [(call: SampledCall) => all.isDuring(call) && call.maxTokens === shift.to] : []),
    ];
  }
  const suspects = numberSuspect(all, "max_tokens", read, testsOn, ({ stratum, test }) => {
    const shift = shiftOn(stratum);
    if (shift?.isGone) {
      const isPreviousGone = shiftBetween(latest(stratum.before), stratum.during)?.isGone;
      return { previous: shift.from ?? undefined, isPreviousGone };
    }
    // Where limits vary, the new one is compared with the calls that did not have it.
    const others = stratum.before.filter((call) => !test(call));
    return { previous: median(others, read) };
  });
  return suspects.filter(({ value, previous }) => Number(value) !== previous);
}

function inputSuspects(all: Strata): Suspect[] {
  const read: NumberOf = ({ inputTokens }) => inputTokens;
  // Between a small call and a large one the median leaps by chance, which the quartiles around it do not.
  function grew(earlier: SampledCall[], later: SampledCall[]): boolean {
    const [was = [], is = []] = [earlier, later].map((calls) => quantilesOf(valuesOf(calls, read), QUARTILES));
    return was.filter((size, at) => (is[at] ?? 0) >= LEAST_INPUT_GROWTH * size).length > 1;
  }
  const suspects = numberSuspect(
    all,
    "input_tokens",
    read,
    ({ before, during, bad }) => [
      ...cutsThrough(bad, read, 1),
      // Sizes overlap, and a failed call reports none: that the typical size jumped with the rise counts too.
      ...(grew(before, during) && grew(latest(before), during) ? [all.isDuring] : []),
    ],
    ({ stratum }) => ({ previous: median(stratum.before, read) }),
  );
  return suspects.filter(({ value, previous }) => previous && Number(value) >= LEAST_INPUT_GROWTH * previous);
}

export function suspectsOf(all: Strata): Suspect[] {
  const own = ownNamesIn(all.strata[0]?.calls[0]?.cell.dimensions ?? {});
  const named = [...COUNTED_DIMENSIONS, ...own, "user" as const].flatMap((dimension) => namedSuspects(all, dimension));
  return [...limitSuspects(all), ...inputSuspects(all), ...named].filter(({ fit }) => fit > 0);
}
