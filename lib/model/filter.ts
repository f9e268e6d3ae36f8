import { fromKeys } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { DIMENSIONS, ENDING_KEYS, FILTER_KEYS, type FilterValues, SPAN_KEYS } from "./dimensions";
import { FilterError } from "./filter-error";
import {
  DEFAULT_RANGE,
  type Moment,
  parseMoment,
  parseOptionalTime,
  parseTimeFilter,
  type TimeFilter,
} from "./time-range";

/** `attr.tenant=acme` filters by an attribute key that the project keeps. */
export const ATTRIBUTE_PREFIX = "attr.";

/** `environment=(none)` finds the spans that have no environment. Not for `user` and `session`. */
export const NO_VALUE = "(none)";

export const MAX_VALUES = 100;
const MAX_VALUE_LENGTH = 1000;

/** `runs` leaves out the traces that have no call, no agent and no failed step. */
export const SHOWN = ["runs", "all"] as const;
export type Shown = (typeof SHOWN)[number];

/** Values in one filter are OR and filters are AND. An empty list does not filter. */
export interface TraceFilter extends FilterValues {
  attributes: [key: string, values: string[]][];
  q: string;
  time: TimeFilter;
  /** With `end`, the time always applies to the matching span, never to its trace. */
  at: Moment;
  /** Unless stated, the list's page shows runs and everything else takes all. */
  show: Shown | null;
  /** Only the traces that joined the list after this, or ended badly. They may have begun before the range. */
  newSince: Date | null;
}

function valuesOf(query: URLSearchParams, key: string): string[] {
  const values = [...new Set(query.getAll(key).filter(Boolean))];
  if (values.length > MAX_VALUES) throw new FilterError(key, `${key} takes at most ${MAX_VALUES} values.`);
  if (values.some((value) => value.length > MAX_VALUE_LENGTH)) {
    throw new FilterError(key, `A value of ${key} is longer than ${MAX_VALUE_LENGTH} characters.`);
  }
  if (`${key}${values}`.includes("\0")) throw new FilterError(key, "A filter cannot hold a NUL character.");
  return values;
}

function enumValues(query: URLSearchParams, key: string, valid: readonly string[]): string[] {
  const given = valuesOf(query, key).flatMap((value) => value.split(",").map((part) => part.trim()));
  const unknown = given.find((value) => value && !isOneOf(valid, value));
  if (unknown) throw new FilterError(key, `"${unknown}" is not a valid ${key}. Use one of: ${valid.join(", ")}.`);
  return valid.filter((value) => given.includes(value));
}

function parseShown(query: URLSearchParams): Shown | null {
  const show = query.get("show") || null;
  if (show === null || isOneOf(SHOWN, show)) return show;
  throw new FilterError("show", `"${show}" is not a valid show. Use runs or all.`);
}

/** The one parser for pages, the API, alert rules and links. Throws a FilterError; ignores keys it does not own. */
export function parseFilter(source: URLSearchParams | string): TraceFilter {
  const query = new URLSearchParams(source);
  const dimensions = fromKeys(FILTER_KEYS, (key) => {
    const { values } = DIMENSIONS[key];
    return values ? enumValues(query, key, values) : valuesOf(query, key);
  });
  const attributeKeys = [...new Set(query.keys())].filter((key) => key.startsWith(ATTRIBUTE_PREFIX));
  return {
    ...(dimensions as FilterValues),
    attributes: attributeKeys
      .map((key): [string, string[]] => [key.slice(ATTRIBUTE_PREFIX.length), valuesOf(query, key)])
      .filter(([, values]) => values.length > 0),
    q: valuesOf(query, "q")[0]?.trim() ?? "",
    time: parseTimeFilter(query),
    at: parseMoment(query),
    show: parseShown(query),
    newSince: parseOptionalTime(query, "new_since"),
  };
}

/** Shared, since a page builds a filter for each of its hundreds of links. */
const NO_FILTER = parseFilter("");

export function filterWith(values: Partial<TraceFilter> = {}): TraceFilter {
  return { ...NO_FILTER, ...values };
}

/** The inverse of `parseFilter`, leaving defaults out. */
export function filterParams(filter: TraceFilter): URLSearchParams {
  const query = new URLSearchParams();
  for (const key of FILTER_KEYS) {
    if (!DIMENSIONS[key].values) for (const value of filter[key]) query.append(key, value);
    else if (filter[key].length > 0) query.set(key, filter[key].join(","));
  }
  for (const [key, values] of filter.attributes)
    for (const value of values) query.append(ATTRIBUTE_PREFIX + key, value);
  if (filter.q) query.set("q", filter.q);
  if ("from" in filter.time) {
    query.set("from", filter.time.from.toISOString());
    if (filter.time.to) query.set("to", filter.time.to.toISOString());
  } else if (filter.time.range !== DEFAULT_RANGE) {
    query.set("range", filter.time.range);
  }
  if (filter.at === "end") query.set("at", filter.at);
  if (filter.show) query.set("show", filter.show);
  if (filter.newSince) query.set("new_since", filter.newSince.toISOString());
  return query;
}

export function filtersBySpan(filter: TraceFilter): boolean {
  return filter.at === "end" || SPAN_KEYS.some((key) => filter[key].length > 0);
}

/** With an `ending`, the other filters and the range hold for a whole run, and runs are what is counted. */
export function filtersRuns(filter: TraceFilter): boolean {
  return filter.ending.length > 0;
}

/** The calls that a rate is taken over: how they ended never narrows a denominator. */
export function denominatorOf(filter: TraceFilter): TraceFilter {
  return { ...filter, ...fromKeys(ENDING_KEYS, () => []) };
}
