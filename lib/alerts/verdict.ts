import { HOUR_MS } from "@/lib/base/time";
import { manyUnreported } from "@/lib/model/rates";
import type { Values } from "./measurement";
import { addsUp, isRate } from "./metrics";
import type { Doubt } from "./names";
import type { Rule } from "./schemas/rule";

/**
 * `unknown` is too few calls to tell, `blind` too little known about them, `downtime` calls that Lastword may have
 * missed, `error` a failed query, and `lapsed` a firing that has lost its traffic. None is good news.
 */
export type RuleVerdict = "bad" | "good" | "unknown" | "blind" | "downtime" | "error" | "lapsed";

export type Condition = Pick<Rule, "metric" | "direction" | "threshold" | "min_calls">;

/** For these, the lack of calls is the finding. */
export function watchesAbsence({ metric, direction }: Pick<Rule, "metric" | "direction">): boolean {
  return metric === "silence" || direction === "below";
}

function enoughFor({ min_calls }: Pick<Rule, "min_calls">): number {
  return Math.max(1, min_calls);
}

/** What is held against the threshold: the value, or the rate among enough calls with a known ending if that is higher. */
export function judgedValue(rule: Pick<Rule, "min_calls">, { value, known }: Values): number | null {
  return known?.value && known.calls >= enoughFor(rule) ? Math.max(value ?? 0, known.value) : value;
}

/** How many calls with a known ending there were before sampling. */
function knownWeight({ known, weighted, calls }: Values): number {
  return known ? (known.weighted ?? known.calls) : (weighted?.calls ?? calls);
}

function unknownShare(values: Values): number {
  const all = values.weighted?.calls ?? values.calls;
  return values.known ? (all - knownWeight(values)) / all : 0;
}

/** How many calls that can show health there were before sampling. */
function evidenceWeight(values: Values): number {
  const { calls } = values.known ?? values;
  return values.evidence_calls * (calls > 0 ? knownWeight(values) / calls : 1);
}

/** A sum leaves out what is not known. It is trusted when that is little, and would not tip it at the same pace. */
function mayBeHigher({ threshold }: Condition, { value }: Values, missingShare: number): boolean {
  return manyUnreported(missingShare, 1) || (value ?? 0) / (1 - missingShare) > threshold;
}

/** Why a measurement that shows no breach does not show health either. */
function blindSpot(rule: Condition, values: Values): Doubt | null {
  if (values.known && values.evidence_calls < enoughFor(rule)) return "endings_unknown";
  if (!addsUp(rule.metric)) return null;
  if (mayBeHigher(rule, values, unknownShare(values))) return "endings_unknown";
  return mayBeHigher(rule, values, values.unpriced_share) ? "prices_unknown" : null;
}

export function judge(rule: Condition, values: Values): RuleVerdict {
  const { metric, direction, threshold } = rule;
  const { count, calls } = values;
  const enough = enoughFor(rule);
  if (metric === "silence") {
    if (count === 0) return "bad";
    return count >= enough ? "good" : "unknown";
  }
  if (direction === "below") return count < threshold ? "bad" : "good";
  // A percentile is taken over the counted calls alone.
  if ((metric === "p95_latency" ? count : calls) < enough) return "unknown";
  const value = judgedValue(rule, values);
  // No rate is above 100%, so that threshold means "every call".
  if (value !== null && (value > threshold || (isRate(metric) && value === 1))) return "bad";
  return blindSpot(rule, values) ? "blind" : "good";
}

/** Why a verdict settles nothing. A measurement that looks good is `blind` only through `judgeRecovery`. */
export function doubtOf(
  rule: Condition & Partial<Pick<Rule, "only_if_unusual">>,
  verdict: RuleVerdict,
  values: Values,
): Doubt | null {
  if (verdict === "downtime") return verdict;
  if (verdict === "unknown")
    return rule.only_if_unusual && judge(rule, values) === "bad" ? "not_unusual" : "too_few_calls";
  return verdict === "blind" ? (blindSpot(rule, values) ?? "endings_unknown") : null;
}

/** How many calls that could show health are known now and were not known then. */
export interface NewCalls {
  sinceLastBreach: number;
  sinceFiring: number;
}

/** The calls that were going wrong may be the ones that no longer say so, while others go on reporting. */
function endingsWentMissing(atFiring: Values, now: Values): boolean {
  return (
    evidenceWeight(now) < evidenceWeight(atFiring) && manyUnreported(unknownShare(now) - unknownShare(atFiring), 1)
  );
}

/**
 * The verdict of a firing alert on a good measurement. When ingest dies or endings stop being reported, the window
 * drains, and what is left of it can look fine. So it is recovery only if new calls brought it about, or enough have
 * come and none in the window is bad.
 */
export function judgeRecovery(rule: Condition, atFiring: Values, now: Values, news: NewCalls): RuleVerdict {
  if (watchesAbsence(rule)) return "good";
  if (endingsWentMissing(atFiring, now)) return "blind";
  if (news.sinceLastBreach > 0) return "good";
  return isRate(rule.metric) && now.count === 0 && news.sinceFiring >= enoughFor(rule) ? "good" : "unknown";
}

/** Whether a firing alert has lost its traffic: all of it, or for long enough that a trickle is all that is left. */
export function isDrained(rule: Condition, atFiring: Values, now: Values, sinceBreachMs: number): boolean {
  if (watchesAbsence(rule) || judge(rule, now) !== "unknown") return false;
  // Traffic that hovers around the minimum and still goes wrong has not been lost.
  return now.calls === 0 || (sinceBreachMs >= HOUR_MS && (now.count === 0 || now.calls <= atFiring.calls / 4));
}
