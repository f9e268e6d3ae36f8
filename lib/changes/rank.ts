import { groupBy } from "@/lib/base/group-by";
import { fromKeys } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { DIMENSIONS } from "@/lib/model/dimensions";
import { isOwnName } from "@/lib/model/own-dimensions";
import { outcomeBits } from "@/lib/outcome/bits";
import type { Outcome } from "@/lib/outcome/names";
import { shareOf } from "@/lib/stats/proportion";
import type { Cell } from "./history";
import type { Rise } from "./rise";
import { rateOf, type SampledCall } from "./sample";
import { ROUTE } from "./segments";
import { COUNTED_DIMENSIONS, isCounted } from "./source";
import type { Strata, Test } from "./strata";
import { partsOf, type Suspect, suspectsOf } from "./suspects";

/**
 * Head starts among suspects that fit about as well, each worth as much evidence and as many percent of the fit.
 * What arrived beats what was there, and the setting that does the harm beats the release that carried it.
 */
const HEAD_STARTS = {
  ...fromKeys(COUNTED_DIMENSIONS, (key) => DIMENSIONS[key].suspect),
  max_tokens: { arrived: 10, wasThere: 0 },
  user: { arrived: 8, wasThere: 1 },
  input_tokens: { arrived: 7, wasThere: 0 },
};
/** A flag is a setting, as a prompt version is. One that was there may only go along with an operation. */
const OWN_HEAD_START = { arrived: 8, wasThere: 1.5 };
/** For no suspect at all: the whole of the traffic rose. */
const EVERYTHING = 3.5;
/** For a limit that moved in a direction that cannot cause the outcome. */
const BYSTANDER = 3;
/** The clock's fit is flattered by each end of the rise that was chosen to suit it. */
const LEFT_WITH_THE_RISE = 2.5;
/** What false alarms can take from a head start. */
const MOST_DOUBT = 8;
/** A suspect that spans many routes gathers every stray rise among them, so false alarms can take this much of its fit. */
const WIDE_DOUBT = 0.7;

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
/** A suspect with less than this share of the best fit cannot come first. */
const CONTENDER = 0.1;
const MOST_FINDINGS = 4;
/** So many calls may lie between a release and a setting that came together. */
const MOST_STRAYS = 4;

export function badCallsOf({ parts }: Pick<Suspect, "parts">): SampledCall[] {
  return parts.flatMap(({ stratum, test }) => stratum.bad.filter(test));
}

function headStart(suspect: Suspect): number {
  const { dimension, arrived, value, previous = Number.POSITIVE_INFINITY } = suspect;
  const start =
    (isOwnName(dimension) ? OWN_HEAD_START : HEAD_STARTS[dimension])?.[arrived ? "arrived" : "wasThere"] ?? 0;
  if (!arrived || dimension !== "max_tokens") return start;
  const bits = outcomeBits(Number(value) < previous ? OF_A_LOWER_LIMIT : OF_A_HIGHER_LIMIT);
  return badCallsOf(suspect).some(({ outcomes }) => outcomes & bits) ? start : BYSTANDER;
}

export interface RankInput {
  rise: Rise;
  strata: Strata;
}

/** The bad calls that a suspect predicts on routes which stayed well. This is what clears a model that only goes along. */
function falseAlarms({ rise }: RankInput, { parts }: Pick<Suspect, "parts">, has: (cell: Cell) => boolean): number {
  const explained = parts.flatMap(({ stratum, test }) => stratum.during.filter(test));
  const rate = shareOf(rateOf(explained));
  const troubled = new Set(explained.map(({ cell }) => cell.route));
  let alarms = 0;
  for (const [route, { cells }] of rise.routes) {
    if (troubled.has(route)) continue;
    for (const { cell, bad, total } of cells) if (has(cell)) alarms += Math.max(0, rate * total - bad);
  }
  return alarms;
}

function scoreOf(suspect: Pick<Suspect, "parts" | "fit">, start: number, alarms: number, isWide: boolean): number {
  const bonus = start - Math.min(MOST_DOUBT, 1.5 * Math.log1p(alarms));
  const wrong = isWide && alarms > 0 ? alarms / (alarms + rateOf(badCallsOf(suspect)).bad) : 0;
  return suspect.fit * (1 + bonus / 100) * (1 - WIDE_DOUBT * wrong) + bonus;
}

function scoreSuspect(input: RankInput, suspect: Suspect): number {
  const { dimension, value, arrived } = suspect;
  const start = headStart(suspect) + (arrived && input.strata.hasEnded ? LEFT_WITH_THE_RISE : 0);
  const alarms =
    !arrived && isCounted(dimension) ? falseAlarms(input, suspect, (cell) => cell.dimensions[dimension] === value) : 0;
  return scoreOf(suspect, start, alarms, dimension !== "model" && dimension !== "operation");
}

/** Something that holds for every call during the rise singles nothing out. */
function singlesOut({ rise, strata }: RankInput, { dimension, value }: Suspect): boolean {
  if (!isCounted(dimension)) {
    return strata.strata.some(({ during }) => during.some(({ user }) => user !== value));
  }
  // Calls that have no operation yet may be this one's.
  const differs = (other: string | null | undefined): boolean =>
    other !== value && (other !== null || dimension !== "operation");
  return [...rise.routes.values()].some(({ cells }) => cells.some(({ cell }) => differs(cell.dimensions[dimension])));
}

/** Whether a release brought a setting, where the order of their calls tells. It may fit far worse, as it reaches unharmed calls too. */
function brought(release: string, { parts: [best], previous, isPreviousGone }: Suspect): boolean | undefined {
  if (!best) return undefined;
  const { stratum, test } = best;
  const isReleased: Test = ({ cell }) => cell.dimensions.release === release;
  const released = stratum.calls.filter(isReleased);
  const lead = released.slice(0, Math.max(0, released.findIndex(test)));
  if (isPreviousGone && lead.filter(({ maxTokens }) => maxTokens === previous).length > MOST_STRAYS) return false;
  const missing = (lead.length * released.filter(test).length) / (released.length - lead.length);
  const early = stratum.during.filter(test).findIndex(isReleased);
  return (early >= 0 && Math.max(missing, early) <= MOST_STRAYS) || undefined;
}

function arrivedWith(first: Suspect, other: Suspect): boolean {
  if (!first.arrived || !other.arrived) return false;
  const wasBrought = other.dimension === "release" ? brought(other.value, first) : undefined;
  if (!(wasBrought ?? other.fit >= AS_GOOD * first.fit)) return false;
  // A new model brings its provider along, which is no news.
  if (other.dimension === first.dimension || other.dimension === "provider") return false;
  const [own, theirs] = [badCallsOf(first), new Set(badCallsOf(other))];
  return own.filter((call) => theirs.has(call)).length >= AS_GOOD * own.length;
}

/** A model that serves all of an operation's calls and no others cannot be told from it, so both are named. */
function isTwin(input: RankInput, first: Suspect, other: Suspect): boolean {
  if (first.dimension !== "operation" || other.dimension !== "model" || other.arrived) return false;
  const has = (cell: Cell): boolean => cell.dimensions.model === other.value;
  const servesAll = first.parts.every(({ stratum, test }) =>
    stratum.during.every((call) => test(call) === has(call.cell)),
  );
  return servesAll && falseAlarms(input, other, has) === 0;
}

/** The first finding, then what arrived together with it, then the operations that it fell on. Empty if nothing stands out. */
export function rankSuspects(input: RankInput): Suspect[] {
  const candidates = suspectsOf(input.strata);
  const mostFit = Math.max(...candidates.map(({ fit }) => fit));
  const scored = candidates
    .filter((suspect) => suspect.fit >= CONTENDER * mostFit && (suspect.arrived || singlesOut(input, suspect)))
    .map((suspect) => ({ suspect, score: scoreSuspect(input, suspect) }))
    .sort((one, other) => other.score - one.score);
  const everything = partsOf(input.strata, input.strata.isDuring);
  const spared = falseAlarms(input, everything, () => true);
  const [best] = scored;
  if (!best || best.score < scoreOf(everything, EVERYTHING, spared, true)) return [];

  const first = best.suspect;
  const suspects = scored.map(({ suspect }) => suspect);
  const leastFit = (isOneOf(ROUTE, first.dimension) ? WORTH_NAMING : AS_GOOD) * first.fit;
  const operations = suspects.filter(
    ({ dimension, arrived, fit }) => dimension === "operation" && !arrived && fit >= leastFit,
  );
  const all = [
    first,
    ...suspects.filter((other) => arrivedWith(first, other) || isTwin(input, first, other)),
    ...operations,
  ];
  const distinct = groupBy(all, ({ dimension, value }) => `${dimension} ${value}`);
  return [...distinct.values()].flatMap((same) => same.slice(0, 1)).slice(0, MOST_FINDINGS);
}
