import { isOneOf } from "@/lib/base/values";
import { ENDING_INFO, isBadEnding } from "@/lib/outcome/endings";
import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { type CauseKey, OUTCOME_INFO } from "@/lib/outcome/names";
import { DIMENSIONS, FILTER_KEYS } from "./dimensions";
import { ATTRIBUTE_PREFIX, parseFilter, type TraceFilter } from "./filter";
import { endingsOf } from "./units";

/** One value of one filter, such as model = gpt-4o. `key` is the name in the query string. */
export interface FilterTerm {
  key: string;
  value: string;
}

export function causeLabel(cause: CauseKey): string {
  return CAUSE_LABELS[cause];
}

export function filterLabel(key: string): string {
  if (key === "q") return "Search";
  return isOneOf(FILTER_KEYS, key) ? DIMENSIONS[key].label : key.slice(ATTRIBUTE_PREFIX.length);
}

export function valueLabel({ key, value }: FilterTerm): string {
  const labels = isOneOf(FILTER_KEYS, key) ? DIMENSIONS[key].labels : undefined;
  return labels && Object.hasOwn(labels, value) ? (labels[value] as string) : value;
}

/** Everything that narrows the list, apart from time. */
export function termsOf(filter: TraceFilter): FilterTerm[] {
  return [
    ...FILTER_KEYS.flatMap((key) => filter[key].map((value) => ({ key, value }))),
    ...filter.attributes.flatMap(([key, values]) => values.map((value) => ({ key: ATTRIBUTE_PREFIX + key, value }))),
    ...(filter.q ? [{ key: "q", value: filter.q }] : []),
  ];
}

export function hasTerm(filter: TraceFilter, { key, value }: FilterTerm): boolean {
  return termsOf(filter).some((term) => term.key === key && term.value === value);
}

/** The same time range, narrowed by these terms alone. */
export function withTerms(filter: TraceFilter, terms: FilterTerm[]): TraceFilter {
  return {
    ...parseFilter(new URLSearchParams(terms.map(({ key, value }) => [key, value]))),
    time: filter.time,
    at: filter.at,
    show: filter.show,
    newSince: filter.newSince,
  };
}

/** One value stands for the other among several, as `bad` does for `failed`. */
function overlap({ key, value }: FilterTerm, other: string): boolean {
  const sets = isOneOf(FILTER_KEYS, key) ? DIMENSIONS[key].sets : undefined;
  const members = (name: string): readonly string[] => sets?.[name] ?? [name];
  return members(value).some((member) => members(other).includes(member));
}

/** A new value takes the place of those that it overlaps, beside which it would change nothing. */
export function toggleTerm(filter: TraceFilter, term: FilterTerm): TraceFilter {
  const chosen = hasTerm(filter, term);
  const others = termsOf(filter).filter(
    ({ key, value }) => key !== term.key || !(chosen ? value === term.value : overlap(term, value)),
  );
  return withTerms(filter, chosen ? others : [...others, term]);
}

/** The one page of fix steps that everything in the filtered list leads to, if there is one. */
export function soleCause({ outcome, cause, error_kind, ending }: TraceFilter): CauseKey | null {
  // A run has the outcomes that it got past too, so its ending says more.
  const ended = endingsOf({ ending }).map((one) => (isBadEnding(one) ? ENDING_INFO[one].drawnAs : "ok"));
  const outcomes = ended.length === 1 && ended[0] !== "ok" ? ended : outcome;
  const named: (CauseKey | undefined)[] = cause.length > 0 ? cause : error_kind;
  const causes = new Set(named.length > 0 ? named : outcomes.map((name) => OUTCOME_INFO[name].cause));
  return causes.size === 1 ? ([...causes][0] ?? null) : null;
}
