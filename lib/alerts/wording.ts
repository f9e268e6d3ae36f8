import {
  formatCount,
  formatDuration,
  formatEstimate,
  formatNumber,
  formatPercent,
  formatSpan,
  formatTime,
} from "@/lib/base/format";
import { MINUTE_MS } from "@/lib/base/time";
import { type FilterTerm, filterLabel, valueLabel } from "@/lib/model/filter-terms";
import { END_NOUNS } from "@/lib/model/units";
import { formatLimit, formatValue, isRate, METRIC_INFO, namesOf } from "./metrics";
import { INCIDENT_STATE_LABELS, type Resolution } from "./names";
import type { Explanation, Incident } from "./schemas/incident";
import type { Measurement, RuleFields } from "./schemas/rule";
import { countedFilter, countedUnit, endingTerms, originTerms, type Subject } from "./scope";

/** "90 seconds", "5 minutes", "2 hours": the largest unit that divides it. */
export function formatMinutes(minutes: number): string {
  if (!Number.isInteger(minutes)) return formatCount(Math.round(minutes * 60), "second");
  if (minutes === 0 || minutes % 60 !== 0) return formatCount(minutes, "minute");
  return minutes % 1440 === 0 ? formatCount(minutes / 1440, "day") : formatCount(minutes / 60, "hour");
}

function describeTerms(terms: FilterTerm[], name: (key: string, values: string) => string): string {
  const valuesOf = (key: string): string[] => terms.filter((term) => term.key === key).map(valueLabel);
  return [...new Set(terms.map(({ key }) => key))].map((key) => name(key, valuesOf(key).join(" or "))).join(", ");
}

/** "service checkout, model gpt-4o or gpt-5". Empty when every call is meant. */
export function describeOrigin(subject: Pick<Subject, "filter">): string {
  return describeTerms(originTerms(subject), (key, values) => `${filterLabel(key).toLowerCase()} ${values}`);
}

/** "Truncated", "Failed, Rate limit". Empty when every ending is meant. */
export function describeEnding(subject: Subject): string {
  return describeTerms(endingTerms(countedFilter(subject)), (_, values) => values);
}

export type RuleCondition = Omit<
  RuleFields,
  "name" | "channel_ids" | "enabled" | "severity" | "repeat_minutes" | "once_per_incident"
>;

export function ruleSentence(rule: RuleCondition): string {
  const { metric, direction, threshold, window_minutes, min_calls, for_minutes, group_by } = rule;
  const unit = countedUnit(rule);
  const { noun } = namesOf(metric, unit);
  const implied = describeEnding({ metric, filter: "" });
  const ending = describeEnding({ metric: "matching_rate", filter: rule.filter });
  const origin = describeOrigin(rule);
  const scope = [
    ending && ending !== implied && `(${implied ? "only " : ""}${ending})`,
    origin && `for ${origin}`,
    group_by && `in any one ${group_by}`,
  ];
  const window = formatMinutes(window_minutes);
  const limit = formatLimit(metric, threshold);
  const comparison = isRate(metric) && threshold === 1 ? "is" : `is ${direction}`;
  const condition =
    metric === "silence"
      ? [`no ${unit}s`, ...scope, `${unit === "run" ? "finish" : "arrive"} in ${window}`]
      : [noun, ...scope, `${comparison} ${limit} over ${window}`];
  const hasMinimum = min_calls > 1 && metric !== "silence" && direction === "above";
  const clauses = [
    condition.filter(Boolean).join(" "),
    hasMinimum && `with at least ${formatCount(min_calls, unit)}`,
    for_minutes > 0 && `for ${formatMinutes(for_minutes)} running`,
    rule.only_if_unusual &&
      (metric === "silence" ? "after steady traffic, at a time that is usually busy" : "and well above its usual"),
  ];
  return `Fires when ${clauses.filter(Boolean).join(", ")}.`;
}

function describeValue(subject: Subject, { value, count, calls, weighted, from, to }: Measurement): string {
  const { metric } = subject;
  const [ending, unit] = [describeEnding(subject), countedUnit(subject)];
  const counted =
    formatCount(count, unit) +
    (ending && ` (${ending})`) +
    (weighted && weighted.count > count ? ` that arrived of about ${formatNumber(Math.round(weighted.count))}` : "");
  const ms = Date.parse(to) - Date.parse(from);
  const span = ms % MINUTE_MS === 0 ? formatMinutes(ms / MINUTE_MS) : formatDuration(ms);
  if (METRIC_INFO[metric].unit === "calls" || calls === 0) return `${calls === 0 ? `No ${unit}s` : counted} in ${span}`;
  const amount = value === null ? "unknown" : formatEstimate(formatValue(metric, value, unit), !!weighted);
  if (isRate(metric) && weighted)
    return `${ending} ${amount} (${formatNumber(count)} of the ${formatCount(calls, unit)} that arrived)`;
  if (isRate(metric)) return `${ending} ${amount} (${formatNumber(count)} of ${formatCount(calls, unit)})`;
  return `${METRIC_INFO[metric].label} ${amount} over ${counted} in ${span}`;
}

/** What the value leaves out, as the end of its sentence. */
function describeUnknown(subject: Subject, measurement: Measurement): string {
  const { value, calls, not_reported, known, unpriced_share, weighted } = measurement;
  const unit = countedUnit(subject);
  const unpriced =
    value !== null && unpriced_share > 0
      ? `, not counting the ${formatPercent(unpriced_share)} of tokens that have no price`
      : "";
  if (!known) return unpriced;
  // The second figure of a rule on bad runs leaves out failures and step limits, so a lower one would mislead.
  if (unit === "run" && not_reported < calls && (known.value ?? 0) <= (value ?? 0))
    return `${unpriced}, with an unknown ending for ${formatNumber(not_reported)} of ${formatCount(calls, unit)}`;
  const knownEnd = `a known ${END_NOUNS[unit]}`;
  if (known.calls === 0) return `${unpriced}, but none has ${knownEnd}`;
  if (known.value === null)
    return `${unpriced}, with ${knownEnd} for ${formatNumber(known.calls)} of ${formatCount(calls, unit)}`;
  return `, and ${formatEstimate(formatPercent(known.value), !!weighted)} of those with ${knownEnd} (${formatNumber(known.count)} of ${formatNumber(known.calls)})`;
}

/** "Truncated 4% (40 of 1,000 calls), and 40% of those with a known outcome (40 of 100)". */
export function describeMeasurement(subject: Subject, measurement: Measurement): string {
  return describeValue(subject, measurement) + describeUnknown(subject, measurement);
}

/** An incident's one figure, which is that of the list it links to. */
export function describeIncidentRate(subject: Subject, measurement: Measurement): string {
  return describeMeasurement(subject, { ...measurement, known: null });
}

/** A message has no reader's zone to go by. */
export function formatUtc(time: string, now: string): string {
  return `${formatTime(new Date(time), "UTC", new Date(now), "minute")} UTC`;
}

export const RESOLUTION_LABELS: Record<Resolution, string> = {
  recovered: "Recovered",
  by_hand: "Closed by hand",
  rule_changed: "Its rule was changed, paused or deleted",
  no_traffic: "Its traffic stopped, or fell too low to judge",
  attribute_removed: "The attribute that its rule needs was removed in the project's settings",
  merged: "Its runs have ended, and their operation has an alert of its own",
};

/** An incident that ended with no recovery and no person's word is closed, not resolved. */
export function isClosed({ resolution }: Pick<Incident, "resolution">): boolean {
  return resolution !== null && resolution !== "recovered" && resolution !== "by_hand";
}

/** "lasted 12 min". Null while it goes on. */
export function describeLength(incident: Incident): string | null {
  const { started_at, resolved_at, resolution, figures } = incident;
  if (!resolved_at) return null;
  const end = (resolution === "recovered" && figures?.ended_at) || resolved_at;
  return `${isClosed(incident) ? "closed after" : "lasted"} ${formatSpan(Date.parse(end) - Date.parse(started_at))}`;
}

export function incidentStateLabel(incident: Pick<Incident, "state" | "resolution">): string {
  return isClosed(incident) ? "Closed" : INCIDENT_STATE_LABELS[incident.state];
}

/** "Truncated rate (checkout)". */
export function alertName({ rule_name, group }: { rule_name: string; group: string | null }): string {
  if (!group) return rule_name;
  // `(other)` and `(none)` bring their own brackets.
  return /^\(\w+\)$/.test(group) ? `${rule_name} ${group}` : `${rule_name} (${group})`;
}

/** A sender's name may hold a line break, which could pass for a line of ours, or a mark that reverses the text. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " ");
}

export function whatChangedSentence({ rise, findings }: Explanation): string | null {
  return rise && [rise, findings[0]?.sentence].filter(Boolean).join(" ");
}
