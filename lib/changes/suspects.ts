import { groupBy } from "@/lib/base/group-by";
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
  /** The routes that it explains, best first. */
  parts: StratumTest[];
  fit: number;
}

export function valueIn(call: SampledCall, dimension: NamedDimension): string | null {
  return dimension === "user" ? call.user : call.cell.dimensions[dimension];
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
 * What arrived is judged by all of its calls, so a release that ran well for an hour fits worse than the clock.
 * What was there before is judged by its calls during the rise.
 */
function namedSuspects(all: Strata, dimension: NamedDimension): Suspect[] {
  const read = (call: SampledCall): string | null => valueIn(call, dimension);
  const values = commonValues(
    all.strata.flatMap(({ bad }) => bad),
    read,
  ).filter(isNamed);
  return values.slice(0, MOST_VALUES).flatMap((value) => {
    const has: Test = (call) => read(call) === value;
    const touched = all.strata.filter(({ bad }) => bad.some(has));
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

/** Each route may have a number of its own, as when a release halves every limit. The best route's is reported. */
function numberSuspect(
  { strata, fitOn }: Strata,
  dimension: FindingDimension,
  read: NumberOf,
  testsOn: (stratum: Stratum) => Test[],
): Suspect[] {
  const { parts, fit } = ranked(
    strata.flatMap((stratum) => {
      const tests = testsOn(stratum).filter((test) => hasArrived(stratum, test));
      const options = tests.map((test) => ({ stratum, test, fit: fitOn(stratum, test) }));
      return bestOf(options, (option) => option.fit) ?? [];
    }),
  );
  if (!parts[0]) return [];
  const { stratum, test } = parts[0];
  const value = median(stratum.during.filter(test), read);
  // A limit that was replaced is compared with the calls that did not have the new one.
  const earlier = dimension === "max_tokens" ? stratum.before.filter((call) => !test(call)) : stratum.before;
  const previous = median(earlier, read);
  return value === undefined ? [] : [{ dimension, value: String(value), previous, arrived: true, parts, fit }];
}

function limitSuspects(all: Strata): Suspect[] {
  const read: NumberOf = ({ maxTokens }) => maxTokens;
  return numberSuspect(all, "max_tokens", read, ({ bad }) => [
    ...commonValues(bad, read)
      .slice(0, 2)
      .flatMap((limit) => (limit === null ? [] : [(call: SampledCall) => call.maxTokens === limit])),
    ...cutsThrough(bad, read, -1),
    ...cutsThrough(bad, read, 1),
  ]);
}

function inputSuspects(all: Strata): Suspect[] {
  const read: NumberOf = ({ inputTokens }) => inputTokens;
  const grew = (earlier: SampledCall[], later: SampledCall[]): boolean =>
    (median(later, read) ?? 0) >= LEAST_INPUT_GROWTH * (median(earlier, read) ?? Number.POSITIVE_INFINITY);
  const suspects = numberSuspect(all, "input_tokens", read, ({ before, during, bad }) => [
    ...cutsThrough(bad, read, 1),
    // Sizes overlap, and a failed call reports none: that the typical size jumped with the rise counts too.
    ...(grew(before, during) && grew(before.slice(-Math.max(20, before.length >> 3)), during) ? [all.isDuring] : []),
  ]);
  return suspects.filter(({ value, previous }) => previous && Number(value) >= LEAST_INPUT_GROWTH * previous);
}

export function suspectsOf(all: Strata): Suspect[] {
  const named = [...COUNTED_DIMENSIONS, "user" as const].flatMap((dimension) => namedSuspects(all, dimension));
  return [...limitSuspects(all), ...inputSuspects(all), ...named].filter(({ fit }) => fit > 0);
}
