import { ENDING_KEYS, type FacetKey, ORIGIN_KEYS } from "@/lib/model/dimensions";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { ownMatcher, seriesMatcher, type ValuesFor } from "@/lib/model/matcher";
import { type OwnName, type OwnValues, ownName, ownNamesIn, valuesIn } from "@/lib/model/own-dimensions";
import { totalOf } from "@/lib/model/rates";
import { callsBehind } from "@/lib/model/units";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { CauseKey } from "@/lib/outcome/names";
import { countedFilter, originTerms, type Subject, scopeQuery } from "./scope";

/** An alert or an incident. */
export type Trouble = Subject & { cause: CauseKey | null };

/** The calls that had a new alert's cause during its window, anywhere in the project. */
export type CallsWithCause = (ValuesFor<FacetKey> & OwnValues & { count: number })[];

/** The part of a filter that counts cannot be told apart by, where they go by these `own` dimensions. */
export function callerFilter({ user, session, attributes, q }: TraceFilter, own: OwnName[]): TraceFilter {
  return filterWith({ user, session, attributes: attributes.filter(([key]) => !own.includes(ownName(key))), q });
}

function haveSameOrigin(first: Subject, second: Subject): boolean {
  const terms = (subject: Subject): string[] => originTerms(subject).map((term) => JSON.stringify(term));
  return `${terms(first).sort()}` === `${terms(second).sort()}`;
}

/** Filters alone cannot tell: a rule on the whole project may be firing for one service, or for another. */
function countSameCalls(first: Subject, second: Subject, calls: CallsWithCause): boolean {
  const [ours, theirs] = [callsBehind(countedFilter(first)), callsBehind(countedFilter(second))];
  // One that overflowed may hide the very value that a filter names.
  const names = ownNamesIn(calls[0] ?? {}).filter((name) => calls.every((row) => row[name] !== OVERFLOW_VALUE));
  if (scopeQuery(callerFilter(ours, names)) !== scopeQuery(callerFilter(theirs, names))) return false;
  const matcher = (filter: TraceFilter, keys: readonly FacetKey[]): ((row: CallsWithCause[number]) => boolean) => {
    const asked = keys === ORIGIN_KEYS ? names.filter((name) => valuesIn(filter, name).length > 0) : [];
    const tests = [seriesMatcher(filter, keys), ...asked.map((name) => ownMatcher(name, valuesIn(filter, name)))];
    return (row) => tests.every((passes) => passes(row));
  };
  const shareMost = (keys: readonly FacetKey[], of: (...counts: number[]) => number): boolean => {
    const [inOurs, inTheirs] = [matcher(ours, keys), matcher(theirs, keys)];
    const own = calls.filter(inOurs);
    return 2 * totalOf(own.filter(inTheirs)) > of(totalOf(own), totalOf(calls.filter(inTheirs)));
  };
  // Some causes, such as a step limit, are no call's.
  if (calls.length === 0) return haveSameOrigin(first, second);
  // One ending may be a part of the other, as when some of the cut-off answers are also empty.
  return shareMost(ORIGIN_KEYS, Math.max) && shareMost(ENDING_KEYS, Math.min);
}

/** Whether a new alert is about the fault and the calls that an unresolved incident's page shows. */
export function isRelated(incident: Trouble, alert: Trouble, calls: CallsWithCause): boolean {
  // Latency, cost and volume have no cause, so nothing shows that they are the same fault as anything else.
  if (incident.cause === null)
    return incident.metric === alert.metric && scopeQuery(countedFilter(incident)) === scopeQuery(countedFilter(alert));
  return incident.cause === alert.cause && countSameCalls(incident, alert, calls);
}
