import { formatEstimate, formatNumber, formatPercent, formatTime } from "@/lib/base/format";
import { fromKeys } from "@/lib/base/tables";
import { DIMENSIONS, SUSPECT_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { termsOf, valueLabel } from "@/lib/model/filter-terms";
import { attributeKeyOf, isOwnName, type OwnName } from "@/lib/model/own-dimensions";
import { type CountUnit, unitOf } from "@/lib/model/units";
import { formatProportion, formatShare, type Proportion, weightsOf } from "@/lib/stats/proportion";
import type { Narrowing } from "./place";
import type { MixShift } from "./routes";
import type { Suspect } from "./suspects";
import type { Change, Comparison, FindingDimension } from "./types";

const LIST = new Intl.ListFormat("en-GB");

export const UNEXPLAINED = "No release, model, prompt version, limit, input size or user stands out.";

const DIMENSION_NOUNS: Record<Exclude<FindingDimension, OwnName>, string> = {
  ...fromKeys(SUSPECT_KEYS, (key) => DIMENSIONS[key].label.toLowerCase()),
  user: "user",
  max_tokens: "max_tokens",
  input_tokens: "input tokens",
};

function nounOf(dimension: FindingDimension): string {
  return isOwnName(dimension) ? `attribute ${attributeKeyOf(dimension)}` : DIMENSION_NOUNS[dimension];
}

/** "model gpt-4o", or "attribute flag = true", whose value would not read as a name. */
function withValue(dimension: FindingDimension, value: string): string {
  return `${nounOf(dimension)} ${isOwnName(dimension) ? "= " : ""}${value}`;
}

function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The narrowest name for how the filter's calls or runs ended. */
export function labelOf(filter: TraceFilter): string {
  const terms = termsOf(filter);
  const [narrowest = []] = ["error_kind", "cause", "outcome", "impact"]
    .map((key) => terms.filter((term) => term.key === key))
    .filter((found) => found.length > 0);
  const name = narrowest.map(valueLabel).join(" or ");
  if (unitOf(filter) === "call") return name;
  if (filter.ending.includes("any")) return `Runs with ${name}`;
  const endings = filter.ending.map((value) =>
    value === "bad" ? "badly" : `as ${valueLabel({ key: "ending", value })}`,
  );
  return `Runs that ended ${endings.join(" or ")}${name && ` (${name})`}`;
}

/** "on summarize in staging for model gpt-4o". */
export function whereOf({ operation, service, environment, ...others }: Narrowing): string {
  const named = Object.entries(others).map(([dimension, values]) =>
    withValue(dimension as FindingDimension, LIST.format(values ?? [])),
  );
  const phrases = [
    operation && `on ${LIST.format(operation)}`,
    service && `in ${LIST.format(service)}`,
    environment && `in ${LIST.format(environment)}`,
    named.length > 0 && `for ${LIST.format(named)}`,
  ];
  return phrases.filter(Boolean).join(" ");
}

/** "Anthropic overloaded", or several such causes. Empty for a rise that is not in failures. */
export function causesPhrase({ causes }: Pick<Change, "causes">): string {
  return causes.map(({ phrase }) => phrase).join(" · ");
}

/** What the figures are of. Those of a single cause of failures count it alone. */
export function subjectOf({ label, causes, during }: Pick<Change, "label" | "causes" | "during">): string {
  return causes.length === 1 ? `${capitalized(unitOf(during.filter))}s that failed this way` : label;
}

export type Told = Omit<Change, "sentence" | "findings" | "examples">;
export type TimeText = (time: Date) => string;

export function inUtc(now: Date): TimeText {
  return (time) => `${formatTime(time, "UTC", now, "minute")} UTC`;
}

/** A range with an end does not show that a rise still goes on. An alert's window, which goes by ends, is the present. */
export function onsetWord({ end, during }: Told): string {
  if (end) return "between";
  return "to" in during.filter.time && during.filter.time.to && during.filter.at !== "end" ? "from" : "since";
}

/** What the calls leave open about when it began, and whether it is over. */
export function doubtsOf({ gapFrom, quietFrom, during }: Told, time: TimeText): string {
  const units = `${unitOf(during.filter)}s`;
  const doubts = [
    gapFrom && `There were no ${units} from ${time(gapFrom)} until then, so it may have begun earlier.`,
    quietFrom && `None since ${time(quietFrom)}, but too few good ${units} to say that it is over.`,
  ];
  return doubts.filter(Boolean).join(" ");
}

export function riseSentence(told: Told, time: TimeText): string {
  const { where, before, during, onset, end } = told;
  const rates = `from ${formatProportion(before)} to ${formatProportion(during)}`;
  const rose = [subjectOf(told), "rose", rates, where].filter(Boolean).join(" ");
  const when = end ? `${time(onset)} and ${time(end)}` : time(onset);
  const causes = causesPhrase(told);
  const rise = causes ? `${causes} ${onsetWord(told)} ${when}. ${rose}.` : `${rose} ${end ? "between" : "at"} ${when}.`;
  return `${rise} ${doubtsOf(told, time)}`.trimEnd();
}

/** Each rise and its best explanation on a line, oldest first, as plain text. */
export function summaryOf(changes: Change[]): string {
  return changes
    .toSorted((one, other) => +one.onset - +other.onset)
    .map(({ sentence, findings: [first] }) =>
      `- ${first?.sentence ?? sentence}`.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " "),
    )
    .join("\n");
}

export interface ClaimFacts {
  unit: CountUnit;
  suspect: Suspect;
  /** The routes that it explains. */
  place: Narrowing;
  /** The release that arrived with it. */
  release?: string;
  /** It now has most of its routes' calls. */
  hasTakenOver: boolean;
  /** The value that it took over from. */
  replaced?: string;
  /** During the rise: its own calls, and all of the filter's. */
  own: Proportion;
  all: Proportion;
}

function inPlace(place: Narrowing, text: string): string {
  const where = whereOf(place);
  if (where) return `${capitalized(where)}, ${text}.`;
  return `${text.startsWith("max_tokens") ? text : capitalized(text)}.`;
}

export function claimOf({ unit, suspect, place, release, hasTakenOver, replaced, own, all }: ClaimFacts): string {
  const { dimension, value, previous, arrived } = suspect;
  const [noun, named] = [nounOf(dimension), withValue(dimension, value)];
  const withRelease = release ? ` with release ${release}` : "";
  if (dimension === "max_tokens") {
    const moved = previous === undefined ? "was set" : `went from ${previous}`;
    return inPlace(place, `max_tokens ${moved} to ${value}${hasTakenOver ? "" : ` for some ${unit}s`}${withRelease}`);
  }
  if (dimension === "input_tokens") {
    const [usual, size] = [formatNumber(previous), formatNumber(Number(value))];
    if (hasTakenOver) return inPlace(place, `the typical input grew from ${usual} to ${size} tokens${withRelease}`);
    return inPlace(place, `inputs of about ${size} tokens became common${withRelease}, where ${usual} was typical`);
  }
  if (replaced) return inPlace(place, `the ${noun} went from ${replaced} to ${value}${withRelease}`);
  const shareIn = (key: "bad" | "total"): string =>
    formatEstimate(formatPercent(weightsOf(own)[key] / weightsOf(all)[key]), !!all.weighted);
  const shares = `${shareIn("bad")} of these ${unit}s, from ${shareIn("total")} of all ${unit}s`;
  if (arrived) {
    const verb = dimension === "user" ? "began to send" : "began to take";
    return inPlace(place, `${named} ${verb} ${unit}s${withRelease}, and has ${shares}`);
  }
  return `${capitalized(named)} has ${shares}.`;
}

export function mixClaim(
  dimension: FindingDimension,
  value: string,
  { shareBefore, shareDuring }: MixShift,
  own: Comparison,
): string {
  const name = `${capitalized(dimension)} ${value}`;
  const [rate, unit] = [formatShare(own.during), unitOf(own.during.filter)];
  if (own.before.total === 0) {
    return `${name} is new, and its rate is ${rate}. It now has ${formatPercent(shareDuring)} of the ${unit}s.`;
  }
  const shares = `${formatPercent(shareBefore)} to ${formatPercent(shareDuring)}`;
  return `${name} grew from ${shares} of the ${unit}s. Its own rate was already ${formatShare(own.before)}, and is ${rate}.`;
}
