import { parseFilter, type TraceFilter } from "@/lib/model/filter";
import { type FilterTerm, termsOf } from "@/lib/model/filter-terms";
import { searchedId } from "@/lib/model/searched-id";
import type { CountUnit } from "@/lib/model/units";
import { defaultMinCalls, RULE_DEFAULTS, SENSIBLE } from "./defaults";
import { hasUsual, isRate, METRIC_INFO, namesOf, type Unit } from "./metrics";
import type { Metric } from "./names";
import type { RuleFields } from "./schemas/rule";
import { countedUnit, metricFor, scopeQuery } from "./scope";
import { describeEnding, describeOrigin, oneLine } from "./wording";

// A rule as it stands in the editor, where a number is whatever has been typed so far.

export const NUMBER_FIELDS = [
  "threshold",
  "window_minutes",
  "min_calls",
  "for_minutes",
  "resolve_after_seconds",
  "delay_seconds",
  "repeat_minutes",
] as const;
export type NumberField = (typeof NUMBER_FIELDS)[number];

export type RuleDraft = Omit<RuleFields, NumberField | "filter" | "enabled"> &
  Record<NumberField, string> & { terms: FilterTerm[] };

/** People type a threshold in the unit that they read it in. */
export const TYPED_UNITS: Record<Unit, { label: string; size: number; start: string }> = {
  share: { label: "%", size: 0.01, start: "5" },
  calls: { label: "calls", size: 1, start: "100" },
  ms: { label: "seconds", size: 1000, start: "10" },
  usd: { label: "US dollars", size: 1, start: "10" },
};

const typedUnit = (metric: Metric): (typeof TYPED_UNITS)[Unit] => TYPED_UNITS[METRIC_INFO[metric].unit];
const tidy = (value: number): number => Number(value.toPrecision(12));

export function draftOf({ filter, enabled: _, ...rule }: RuleFields): RuleDraft {
  const { name, metric, direction, severity, group_by, channel_ids, only_if_unusual, once_per_incident } = rule;
  const typed = { ...rule, threshold: tidy(rule.threshold / typedUnit(metric).size) };
  const numbers = Object.fromEntries(NUMBER_FIELDS.map((field) => [field, String(typed[field] ?? "")])) as Record<
    NumberField,
    string
  >;
  return {
    ...{ name, metric, direction, severity, group_by, channel_ids, only_if_unusual, once_per_incident },
    ...numbers,
    terms: termsOf(parseFilter(filter)),
  };
}

/** The rule that "Alert on this" proposes for a list. */
export function proposedRule(listed: TraceFilter, channelIds: string[]): RuleFields {
  const metric = termsOf(listed).length === 0 ? "truncated_rate" : metricFor(listed);
  const filter = scopeQuery({
    ...listed,
    ...(METRIC_INFO[metric].outcome && { outcome: [] }),
    ...(metric === "bad_run_rate" && { ending: [] }),
    ...(searchedId(listed) && { q: "" }),
  });
  return { ...RULE_DEFAULTS, ...SENSIBLE, name: "", metric, filter, channel_ids: channelIds };
}

/** A threshold in one unit means nothing in another, and a rate of one outcome cannot be narrowed to another. */
export function withMetric(draft: RuleDraft, metric: Metric): RuleDraft {
  const { outcome, ofRuns } = METRIC_INFO[metric];
  const dropped = [outcome && "outcome", (!ofRuns || metric === "bad_run_rate") && "ending"];
  const terms = draft.terms.filter(({ key }) => !dropped.includes(key));
  const changed = { ...draft, metric, terms, direction: "above" as const };
  if (typedUnit(metric) === typedUnit(draft.metric)) return changed;
  return { ...changed, threshold: typedUnit(metric).start, min_calls: String(defaultMinCalls(metric)) };
}

/** "1,000", "5%" and "$2" are numbers. Anything else goes to the API as it is, whose error names the field. */
function typedNumber(text: string, size = 1): number | string {
  const digits = text
    .trim()
    .replace(/^\$|%$/g, "")
    .trim();
  const isNumber = /^-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d+)?$/.test(digits) && /\d/.test(digits);
  return isNumber ? tidy(Number(digits.replaceAll(",", "")) * size) : text;
}

export function draftUnit({ metric, terms }: RuleDraft): CountUnit {
  return countedUnit({ metric, filter: queryOf(terms.filter(({ key }) => key === "ending")) });
}

export function suggestedName({ metric, terms }: RuleDraft): string {
  const subject = { metric, filter: queryOf(terms.filter(({ value }) => value.length <= 120)) };
  const origin = describeOrigin(subject);
  const unit = countedUnit(subject);
  const rate = `${describeEnding(subject) || "Matching"} ${unit === "run" ? "run rate" : "rate"}`;
  const what = metric === "matching_rate" ? rate : namesOf(metric, unit).label;
  return oneLine(origin ? `${what} for ${origin}` : what)
    .slice(0, 120)
    .toWellFormed();
}

export function queryOf(terms: FilterTerm[]): string {
  return `${new URLSearchParams(terms.map(({ key, value }) => [key, value.trim()]))}`;
}

/** What decides when it fires, as the API takes it. */
export function conditionOf(draft: RuleDraft): Record<string, unknown> {
  const { metric, direction, group_by, terms } = draft;
  return {
    ...{ metric, direction, group_by, filter: queryOf(terms) },
    threshold: metric === "silence" ? 0 : typedNumber(draft.threshold, typedUnit(metric).size),
    only_if_unusual: draft.only_if_unusual && hasUsual(metric),
    window_minutes: typedNumber(draft.window_minutes),
    min_calls: typedNumber(draft.min_calls),
    for_minutes: typedNumber(draft.for_minutes),
    resolve_after_seconds: typedNumber(draft.resolve_after_seconds),
  };
}

export function bodyOf(draft: RuleDraft): Record<string, unknown> {
  return {
    ...conditionOf(draft),
    name: draft.name.trim() || suggestedName(draft),
    severity: draft.severity,
    channel_ids: draft.channel_ids,
    once_per_incident: draft.once_per_incident,
    repeat_minutes: typedNumber(draft.repeat_minutes),
    delay_seconds: draft.delay_seconds.trim() ? typedNumber(draft.delay_seconds) : null,
  };
}

/** Only what was changed, so that saving takes back nothing that happened while the editor was open. */
export function changesOf(rule: RuleFields, draft: RuleDraft): Record<string, unknown> {
  const before = bodyOf(draftOf(rule));
  return Object.fromEntries(
    Object.entries(bodyOf(draft)).filter(([field, value]) => field !== "channel_ids" && value !== before[field]),
  );
}

export function withChannels(ids: readonly string[], changes: Record<string, boolean>): string[] {
  return [...new Set([...ids, ...Object.keys(changes)])].filter((id) => changes[id] !== false);
}

/** The API takes a rate from 0 to 1, and says so, which is no help to someone who typed a percentage. */
export function percentError({ metric, threshold }: RuleDraft): string | undefined {
  return isRate(metric) && Number(typedNumber(threshold)) > 100 ? "Use a value from 0% to 100%." : undefined;
}
