import { fromKeys } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { FILTER_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import { endingsOf } from "@/lib/model/units";
import { BAD_ENDINGS } from "@/lib/outcome/endings";
import { ERROR_KINDS, OUTCOME_INFO, OUTCOMES } from "@/lib/outcome/names";
import { type CallSource, COUNTED_DIMENSIONS } from "./source";
import type { Change } from "./types";

// A search of part of the traffic has other buckets, samples and suspects than one of the whole, and so could give the
// same rise other figures. So a narrowed page tells a rise as the overview does, wherever that is about its own calls.

/** The search by which the overview would find a filter's rises. */
export function widened(filter: TraceFilter): TraceFilter {
  const wide = { ...filter, ...fromKeys(COUNTED_DIMENSIONS, () => []), user: [] };
  const cause = soleCause(filter);
  if (!cause || filter.cause.length + filter.error_kind.length === 0) return wide;
  const own = filter.outcome.length > 0 ? filter.outcome : OUTCOMES.filter((one) => OUTCOME_INFO[one].cause === cause);
  const outcome = own.length === 0 && isOneOf(ERROR_KINDS, cause) ? ["failed" as const] : own;
  if (outcome.length === 0) return wide;
  const uncaused = { ...wide, cause: [], error_kind: [] };
  if (filter.ending.length === 0) return { ...uncaused, outcome };
  const ending = outcome.filter((one) => isOneOf(BAD_ENDINGS, one));
  return ending.length > 0 ? { ...uncaused, outcome: [], ending } : wide;
}

/** Whether the filter takes in all of the calls that a rise's figures count, or all that had one of its causes. */
export async function liesWithin(
  source: CallSource,
  { during, causes }: Change,
  filter: TraceFilter,
): Promise<boolean> {
  const both: TraceFilter = { ...during.filter };
  for (const key of FILTER_KEYS) {
    const [own, asked]: [string[], string[]] = [during.filter[key], filter[key]];
    if (asked.length === 0) continue;
    const allowed = key === "ending" ? [...asked, ...endingsOf(filter)] : asked;
    if (!own.every((value) => allowed.includes(value))) return false;
    if (own.length === 0) Object.assign(both, { [key]: asked });
  }
  const { bad, total } = await source.rate(both);
  return total === during.total && (bad === during.bad || causes.some(({ cause }) => cause === soleCause(filter)));
}
