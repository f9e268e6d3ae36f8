import { formatNumber } from "@/lib/base/format";
import { callSites } from "@/lib/model/call-sites";
import { formatProportion, shareOf } from "@/lib/stats/proportion";
import { besidePrompts, type Ceiling, ceilingOf, within } from "./ceiling";
import { type Trait, type TraitKind, traitsOf, type WindowOf } from "./cut-traits";
import { type Growth, growthPast, shareReaching } from "./growth";
import { type LimitChange, limitAfter, limitBefore } from "./limit-history";
import {
  commonest,
  has,
  inPart,
  isComplete,
  isCut,
  percentAmong,
  percentile,
  rateAmong,
  shareAmong,
  someOf,
} from "./measures";
import { triedWithMoreRoom } from "./more-room";
import { type LimitSuggestion, suggestFromRetries, suggestLimit } from "./suggest-limit";
import type { CallRecord, Diagnosis, Fit } from "./types";

export type CutOffKind =
  | "repetition"
  | "unexplained"
  | "at_maximum"
  | "limit_lowered"
  | "limit_raised"
  | "answers_grew"
  | TraitKind
  | "rare_long_answers"
  | "limit_too_low";
type CutOffDiagnosis = Diagnosis<CutOffKind>;

export interface CutOffEvidence {
  /** The cut-off calls to explain. */
  cuts: CallRecord[];
  /** Calls of the same operation, however they ended, before and after those too. */
  calls: CallRecord[];
  contextWindowOf: WindowOf;
}

export interface CutOffFit extends Fit<CutOffKind> {
  /** The limit that the calls set. Null where they set none, or many. */
  limit: number | null;
  /** Absent where a higher limit would not help. */
  suggestion?: LimitSuggestion;
  ceiling?: Ceiling;
  /** The answers of the same kind as the cut ones. */
  answers: CallRecord[];
}

/** The share of the cut-offs from which a trait explains them, and from which it is worth a mention. */
const MOST = 0.5;
const SOME = 0.1;
/** From this share of the model's maximum, the rest is not worth a release. */
const NEAR_MAXIMUM = 0.95;

/** What came of a raised limit. Other rates are left to the page, which counts them exactly. */
function cutsSince(calls: CallRecord[]): string {
  const answers = calls.filter((call) => isCut(call) || isComplete(call));
  const likely = answers.filter((call) => has(call, "likely_truncated")).length;
  const share =
    answers.length === 0
      ? "none"
      : formatProportion(rateAmong(answers, (call) => isCut(call) && !has(call, "likely_truncated")));
  return `Of the answers read since, ${share} were truncated${likely > 0 ? `, besides ${formatNumber(likely)} shown as Likely truncated` : ""}.`;
}

function loweredFrom({ limit: was, release }: LimitChange, limit: number): CutOffDiagnosis {
  const from = was === null ? "" : ` from ${was}`;
  return {
    kind: "limit_lowered",
    fix: "raise-limit",
    title: `The limit was lowered${from} to ${limit}${release ? ` in release ${release}` : ""}`,
    detail: `An answer that needs more than ${limit} tokens stops there.`,
  };
}

function raisedTo({ limit, calls, release }: LimitChange): CutOffDiagnosis {
  return {
    kind: "limit_raised",
    fix: "check-finish",
    title: `The limit has since been raised to ${limit}${release ? ` in release ${release}` : ""}`,
    detail: cutsSince(calls),
  };
}

function atMaximum({ model, maximum = Infinity }: Ceiling, room: number): CutOffDiagnosis | undefined {
  if (room < maximum * NEAR_MAXIMUM) return undefined;
  return {
    kind: "at_maximum",
    fix: "split-task",
    rulesOut: ["raise-limit"],
    title: "The answers are longer than the model can write",
    detail: `${model} writes at most ${formatNumber(maximum)} tokens in one call, so a higher limit cannot help.`,
  };
}

function grew({ detail }: Growth): CutOffDiagnosis {
  return { kind: "answers_grew", fix: "split-task", title: "Answers grew", detail };
}

function unexplained(own: CallRecord[], limit: number | null, room: number, roomy: boolean): CutOffDiagnosis {
  if (roomy) {
    const usual = formatNumber(percentile(own.filter(isComplete), ({ output }) => output, 0.99));
    return {
      kind: "rare_long_answers",
      fix: "check-finish",
      title: "A few answers run far longer than the rest",
      detail: `Nearly all complete answers take at most ${usual} tokens, yet these ran to ${room}. The model may be repeating itself: read one before you raise the limit.`,
    };
  }
  const unset = own.every((call) => call.limit === null)
    ? " The calls record no limit, so this may be a default of the provider or SDK."
    : "";
  return {
    kind: "limit_too_low",
    fix: "raise-limit",
    title: limit === null ? `Answers stop at ${room} tokens` : `The limit of ${limit} is too low for these answers`,
    detail: `The calls read show no change in the limit or in the length of answers.${unset}`,
  };
}

/** The calls from the place in the code that made most of the cut ones. */
function callsLike(cuts: CallRecord[], calls: CallRecord[]): CallRecord[] {
  const siteOf = callSites(calls);
  const site = commonest(cuts, siteOf)?.value;
  return calls.filter((call) => siteOf(call) === site);
}

function fitLongAnswers(evidence: CutOffEvidence): CutOffFit | undefined {
  const { cuts } = evidence;
  const usual = commonest(cuts, (call) => call.limit);
  if (!usual) return undefined;
  // Some applications work out a limit for each call.
  const varies = usual.share < 0.3;
  const limit = varies ? null : usual.value;
  const room = limit ?? Math.max(...cuts.map((call) => call.output ?? call.limit ?? 0));
  const traits = traitsOf(cuts, evidence.contextWindowOf);
  const main = (trait: Trait): Trait | false => trait.share >= MOST && trait;
  const lesser = Object.values(traits).filter(({ share }) => share >= SOME);
  if (room === 0) {
    const [first, ...rest] = lesser;
    return first && { diagnoses: [first, ...rest], limit, answers: [] };
  }

  const hasLimit = (call: CallRecord): boolean => varies || call.limit === limit;
  const sharing = cuts.filter(hasLimit);
  const { followers, retries } = triedWithMoreRoom(evidence.calls, limit);
  const calls = callsLike(sharing, evidence.calls).filter((call) => !followers.has(call));
  const before = limit === null ? undefined : limitBefore(calls, limit);
  const after = limit === null ? undefined : limitAfter(calls, limit);
  const own = (before?.since ?? calls).filter(hasLimit);
  const related = new Set([...own, ...(before?.calls ?? []), ...(after?.calls ?? [])]);
  const answers = calls.filter((call) => related.has(call) && (isCut(call) || isComplete(call)));
  const since = new Set(after?.calls);
  // Where the last answers under the old limit would not have fitted the new one either, the limit is all there is to it.
  const lastOld = before?.calls.filter(isComplete).slice(-50) ?? [];
  const limitExplains = shareReaching(lastOld, room) >= shareOf(rateAmong(own, isCut)) / 2;
  const growth =
    varies || limitExplains
      ? undefined
      : growthPast(
          answers.filter((call) => !since.has(call)),
          room,
        );

  // The calls that had the most room show the most of how long answers are. Those from before they grew mislead.
  let suggestion = suggestLimit(growth?.calls ?? own, room, growth && " since they grew");
  if (after?.calls.some(isComplete))
    suggestion = suggestLimit(after.calls, after.limit ?? room, " since the limit was raised");
  else if (before?.calls.some(isComplete) && !growth) {
    const earlier = suggestLimit(before.calls, before.limit ?? room, " under the old limit");
    if (earlier.limit > room) suggestion = earlier;
  }
  // Where nearly all answers are short, one that is cut off again is running away, and more room is no cure.
  const retried = suggestFromRetries(suggestion.limit <= room ? retries.filter(isComplete) : retries, room);
  const isSurer = suggestion.lowerBound && retried?.lowerBound === false;
  if (retried && (isSurer || retried.limit > suggestion.limit)) suggestion = retried;
  const roomy = suggestion.limit <= room;
  const window = Math.min(...sharing.map((call) => evidence.contextWindowOf(call) ?? Infinity));
  const ceiling = besidePrompts(ceilingOf(sharing, evidence.calls), [...sharing, ...own], window, room);
  const full = atMaximum(ceiling, room);
  suggestion = within(ceiling, suggestion);
  const useless =
    full || main(traits.window) || main(traits.early) || suggestion.limit <= Math.max(room, after?.limit ?? 0);

  const lowered = before && !full && loweredFrom(before, room);
  const explanations = [
    main(traits.window),
    main(traits.early),
    full,
    !growth && lowered,
    main(traits.reasoning),
    main(traits.tool),
    growth && grew(growth),
    lowered,
  ].filter((diagnosis) => diagnosis !== undefined && diagnosis !== false);
  const [first = unexplained(own, limit, room, roomy), ...rest] = explanations;
  const others = [...new Set([...rest, ...lesser])].filter((diagnosis) => diagnosis !== first);
  return {
    diagnoses: [first, ...(after ? [raisedTo(after)] : []), ...others],
    limit,
    suggestion: useless ? undefined : suggestion,
    ceiling,
    // Drawn against the limit that they were first cut at.
    answers: [...answers, ...retries.map((retry) => ({ ...retry, limit }))].sort((a, b) => +a.start - +b.start),
  };
}

/** A retry shares its limit with few calls. Its first try shows whether it is one of a few that run away. */
function fitAsRunaway(evidence: CutOffEvidence): CutOffFit | undefined {
  const [cut, ...others] = evidence.cuts;
  if (!cut?.limit || others.length > 0) return undefined;
  const trace = evidence.calls.filter(({ traceId }) => traceId === cut.traceId);
  const first = trace.find(isCut);
  const { retries } = triedWithMoreRoom(trace, first?.limit ?? null);
  if (!first || !retries.some(({ spanId }) => spanId === cut.spanId)) return undefined;
  const fit = fitLongAnswers({ ...evidence, cuts: [first] });
  return fit?.diagnoses[0].kind === "rare_long_answers" ? fit : undefined;
}

const UNEXPLAINED: CutOffDiagnosis = {
  kind: "unexplained",
  fix: "check-finish",
  title: "The others show no repetition",
  detail: "They record neither a limit nor a length.",
};

/** Tells apart the reasons for a cut-off. Undefined where the calls record neither a limit nor a length. */
export function fitCutOff(evidence: CutOffEvidence): CutOffFit | undefined {
  // An answer without an end says nothing of how much room the others need.
  const withoutRepeats = (calls: CallRecord[]): CallRecord[] => calls.filter((call) => !has(call, "repetition"));
  const cuts = withoutRepeats(evidence.cuts);
  const long = { ...evidence, cuts, calls: withoutRepeats(evidence.calls) };
  const fit = fitAsRunaway(long) ?? fitLongAnswers(long);
  const all = evidence.cuts;
  const repeats = all.filter((call) => has(call, "repetition"));
  if (repeats.length === 0) return fit;

  const share = shareAmong(repeats, all);
  const whole = all.length === 1 ? "The answer repeats itself" : "The answers repeat themselves";
  const repetition: CutOffDiagnosis = {
    kind: "repetition",
    fix: "drop-repetition",
    title: cuts.length === 0 ? whole : `${percentAmong(repeats, all)} of these answers repeat themselves`,
    detail: `${inPart(repeats, all, all.length === 1 ? "call" : "truncated call")} the model said one passage over and over until the limit stopped it. More room would only buy more of that.`,
    link: { label: "See the repetitions", filter: { outcome: ["repetition"] } },
    part: { share, that: "repeat themselves" },
  };
  if (cuts.length === 0) return { diagnoses: [repetition], limit: null, answers: [] };
  const [lead, ...rest] = fit?.diagnoses ?? [UNEXPLAINED];
  const others: CutOffDiagnosis = {
    ...lead,
    detail: `Judged on the ${someOf(cuts.length, all.length)} truncated calls that show no repetition. ${lead.detail}`,
    part: { share: shareAmong(cuts, all), that: "show no repetition" },
  };
  const diagnoses: CutOffFit["diagnoses"] =
    share >= 0.5 ? [repetition, others, ...rest] : [others, repetition, ...rest];
  return { limit: null, answers: [], ...fit, diagnoses };
}

/** Whether the explanation rests on how calls differ over time. */
export function foundChange({ diagnoses }: CutOffFit): boolean {
  return diagnoses.some(({ kind }) => kind === "limit_lowered" || kind === "limit_raised" || kind === "answers_grew");
}
