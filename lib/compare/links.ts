import { isOneOf } from "@/lib/base/values";
import { ATTRIBUTE_PREFIX, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import type { TimeFilter } from "@/lib/model/time-range";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { COMPARED_DIMENSIONS, compareHref, unbiased } from "./request";

/** The comparison of a value that another page shows, under that page's filter. Null where there can be none. */
export function compareValueHref(project: string, by: string, value: string, filter: TraceFilter): string | null {
  if (!isOneOf(COMPARED_DIMENSIONS, by) && !by.startsWith(ATTRIBUTE_PREFIX)) return null;
  if (value === NO_VALUE || value === OVERFLOW_VALUE) return null;
  return compareHref(project, { by, candidate: value, filter: unbiased({ by, filter }) });
}

/** The same for the suspect of a rise. The range begins with the time before it, when the baseline may have run alone. */
export function compareFindingHref(
  project: string,
  by: string,
  value: string,
  before: TraceFilter,
  rise: TimeFilter,
): string | null {
  const time = "from" in before.time && "from" in rise ? { from: before.time.from, to: rise.to } : rise;
  return compareValueHref(project, by, value, { ...before, time });
}
