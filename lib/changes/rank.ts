import { isOneOf, type Outcome } from "@/lib/outcome/names";
import { outcomeBits } from "@/lib/traces/outcome-bits";
import type { Cell } from "./history";
import type { Rise } from "./rise";
import type { RouteChange } from "./routes";
import { rateOf, type SampledCall } from "./sample";
import { totalOf } from "./segments";
import { COUNTED_DIMENSIONS } from "./source";
import { groupsOf, shareOf, sumOf } from "./statistics";
import type { Strata } from "./strata";
import { partsOf, type Suspect, suspectsOf, valueIn } from "./suspects";
import type { Dimension } from "./types";

/**
 * Head starts among suspects that fit about as well, each worth as much evidence and as many percent of the fit.
 * What arrived beats what was there, and the setting that does the harm beats the release that carried it.
 */
const ARRIVED: Record<Dimension, number> = {
  max_tokens: 10,
  prompt_version: 8,
  model: 8,
  user: 8,
  input_tokens: 7,
  release: 5.5,
  provider: 5,
  operation: 0,
  service: 0,
  environment: 0,
};
const WAS_THERE: Partial<Record<Dimension, number>> = {
  operation: 3,
  model: 1.5,
  user: 1,
  service: 2,
  provider: 1,
  environment: 0.5,
};
/** For no suspect at all: the whole of the traffic rose. */
const EVERYTHING = 3.5;
/** For a limit that moved in a direction that cannot cause the outcome. */
const BYSTANDER = 3;

const OF_A_LOWER_LIMIT: Outcome[] = [
  "truncated",
  "likely_truncated",
  "empty_response",
  "incomplete",
  "tool_after_cutoff",
];
const OF_A_HIGHER_LIMIT: Outcome[] = ["failed", "stream_cut", "cancelled"];

/** A further finding must fit this share of what the first does. */
const [AS_GOOD, WORTH_NAMING] = [0.85, 0.2];
const MOST_FINDINGS = 4;

export function badCallsOf({ parts }: Pick<Suspect, "parts">): SampledCall[] {
  return parts.flatMap(({ stratum, test }) => stratum.during.filter((call) => call.bad && test(call)));
}

function headStart(suspect: Suspect): number {
  const { dimension, arrived, value, previous = Number.POSITIVE_INFINITY } = suspect;
  if (!arrived) return WAS_THERE[dimension] ?? 0;
  if (dimension !== "max_tokens") return ARRIVED[dimension];
  const bits = outcomeBits(Number(value) < previous ? OF_A_LOWER_LIMIT : OF_A_HIGHER_LIMIT);
  return badCallsOf(suspect).some(({ outcomes }) => outcomes & bits) ? ARRIVED.max_tokens : BYSTANDER;
}

export interface RankInput {
  rise: Rise;
  strata: Strata;
  routes: Map<string, RouteChange>;
}

/** The bad calls that a suspect predicts on routes which stayed well. This is what clears a model that only goes along. */
function falseAlarms(
  { rise, routes }: RankInput,
  suspect: Pick<Suspect, "parts">,
  has: (cell: Cell) => boolean,
): number {
  const explained = suspect.parts.flatMap(({ stratum, test }) => stratum.during.filter(test));
  const rate = shareOf(rateOf(explained));
  const troubled = new Set(explained.map(({ cell }) => cell.route));
  return sumOf(
    [...routes].flatMap(([route, { tracks }]) => (troubled.has(route) ? [] : tracks.filter(({ cell }) => has(cell)))),
    ({ calls, bad }) => Math.max(0, rate * totalOf(calls, rise.from, rise.to) - totalOf(bad, rise.from, rise.to)),
  );
}

function scoreOf(fit: number, start: number, alarms: number): number {
  const bonus = start - Math.min(8, 1.5 * Math.log1p(alarms));
  return fit * (1 + bonus / 100) + bonus;
}

/** Something that holds for every call during the rise singles nothing out. */
function singlesOut({ rise, strata }: RankInput, { dimension, value }: Suspect): boolean {
  if (dimension === "user") return strata.strata.some(({ during }) => during.some(({ user }) => user !== value));
  if (!isOneOf(COUNTED_DIMENSIONS, dimension)) return true;
  return rise.tracks.some(
    ({ cell, calls }) => cell.dimensions[dimension] !== value && totalOf(calls, rise.from, rise.to) > 0,
  );
}

function overlap(one: Suspect, other: Suspect): number {
  const [own, theirs] = [badCallsOf(one), new Set(badCallsOf(other))];
  return own.filter((call) => theirs.has(call)).length / Math.max(1, own.length);
}

/** The first finding, then what arrived together with it, then the operations that it fell on. Empty if nothing stands out. */
export function rankSuspects(input: RankInput): Suspect[] {
  const everything = partsOf(input.strata, input.strata.isDuring);
  const scored = suspectsOf(input.strata)
    .filter((suspect) => suspect.arrived || singlesOut(input, suspect))
    .map((suspect) => {
      const { dimension, value, arrived, fit } = suspect;
      const counted = !arrived && isOneOf(COUNTED_DIMENSIONS, dimension);
      const alarms = counted ? falseAlarms(input, suspect, (cell) => cell.dimensions[dimension] === value) : 0;
      return { suspect, score: scoreOf(fit, headStart(suspect), alarms) };
    })
    .sort((one, other) => other.score - one.score);
  const [best, ...rest] = scored;
  const toBeat = scoreOf(
    everything.fit,
    EVERYTHING,
    falseAlarms(input, everything, () => true),
  );
  const operations = scored
    .map(({ suspect }) => suspect)
    .filter(
      ({ dimension, arrived, fit }) => dimension === "operation" && !arrived && fit >= WORTH_NAMING * everything.fit,
    );
  if (!best || best.score < toBeat) {
    const named = operations.slice(0, MOST_FINDINGS);
    const calls = input.strata.strata.flatMap(({ during }) => during);
    const leftOver = calls.some((call) => named.every(({ value }) => valueIn(call, "operation") !== value));
    const spared = leftOver || falseAlarms(input, everything, () => true) > 0;
    return spared && sumOf(named, ({ fit }) => fit) >= AS_GOOD * everything.fit ? named : [];
  }

  const first = best.suspect;
  const companions = rest
    .map(({ suspect }) => suspect)
    .filter((suspect) => suspect.arrived && suspect.dimension !== "provider" && headStart(suspect) > 0)
    .filter((suspect) => first.arrived && suspect.fit >= AS_GOOD * first.fit && overlap(first, suspect) >= AS_GOOD);
  const isPlace = ["service", "environment", "operation"].includes(first.dimension);
  const places = operations.filter(({ fit }) => isPlace || (first.arrived && fit >= AS_GOOD * first.fit));
  const distinct = groupsOf([first, ...companions, ...places], ({ dimension, value }) => `${dimension} ${value}`);
  return [...distinct.values()].flatMap((same) => same.slice(0, 1)).slice(0, MOST_FINDINGS);
}
