import type { TraceFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import { causeHref } from "@/lib/model/links";
import type { CauseKey } from "@/lib/outcome/names";
import { ROUTE } from "./segments";
import { labelOf } from "./sentences";
import type { Change } from "./types";

function overlapInTime(one: Change, other: Change): boolean {
  return (!one.end || other.onset < one.end) && (!other.end || one.onset < other.end);
}

function mayShareRoutes({ during: { filter: one } }: Change, { during: { filter: other } }: Change): boolean {
  return ROUTE.every(
    (key) => one[key].length === 0 || other[key].length === 0 || one[key].some((value) => other[key].includes(value)),
  );
}

/** A chip and the ending that it gives a run. */
export function endAlike({ during: { filter: one }, label }: Change, other: TraceFilter): boolean {
  if (label === labelOf(other)) return true;
  const names = [...one.outcome, ...one.ending];
  if ([...other.outcome, ...other.ending].some((name) => name === "bad" || names.includes(name))) return true;
  return soleCause(one) !== null && soleCause(one) === soleCause(other);
}

function shareSuspect(one: Change, { findings: [first] }: Change): boolean {
  return one.findings.some(({ dimension, value }) => dimension === first?.dimension && value === first.value);
}

function addsCause(one: Change, other: Change): boolean {
  return other.causes.some(({ cause }) => !one.causes.some((named) => named.cause === cause));
}

/** It tells another's fault again: at the same time and place, with its ending or its suspect, and no further cause. */
export function repeats(earlier: Change, change: Change): boolean {
  return (
    overlapInTime(earlier, change) &&
    mayShareRoutes(earlier, change) &&
    !addsCause(earlier, change) &&
    // One release can bring both failures and cut-offs, which have different fixes.
    (endAlike(earlier, change.during.filter) || (shareSuspect(earlier, change) && !addsCause(change, earlier)))
  );
}

export function distinctFaults(changes: Change[]): Change[] {
  const told: Change[] = [];
  for (const change of changes) if (!told.some((earlier) => repeats(earlier, change))) told.push(change);
  return told;
}

/** The pages of fix steps that a rise leads to. */
export function causeKeysOf({ causes, during }: Change): CauseKey[] {
  return causes.length > 0 ? causes.map(({ cause }) => cause) : [soleCause(during.filter) ?? []].flat();
}

/** One of those pages, fitted to the calls of the rise. */
export function fixHref(project: string, { causes, during }: Change, cause: CauseKey): string {
  return causeHref(project, cause, causes.find((named) => named.cause === cause)?.filter ?? during.filter);
}

/** Those that go on, in the order given, and then those that are over, latest first. */
export function byUrgency(changes: Change[]): Change[] {
  const over = changes.filter(({ end }) => end).sort((one, other) => +other.onset - +one.onset);
  return [...changes.filter(({ end }) => !end), ...over];
}
