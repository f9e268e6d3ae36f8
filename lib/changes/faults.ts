import { soleCause } from "@/lib/model/filter-terms";
import { ROUTE } from "./segments";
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
function endAlike({ during: { filter: one } }: Change, { during: { filter: other } }: Change): boolean {
  const names = [...one.outcome, ...one.ending];
  if ([...other.outcome, ...other.ending].some((name) => name === "bad" || names.includes(name))) return true;
  return soleCause(one) !== null && soleCause(one) === soleCause(other);
}

function shareSuspect(one: Change, { findings: [first] }: Change): boolean {
  return one.findings.some(({ dimension, value }) => dimension === first?.dimension && value === first.value);
}

/** Leaves out each change that tells an earlier one's fault again: at the same time and place, with its ending or its suspect. */
export function distinctFaults(changes: Change[]): Change[] {
  const told: Change[] = [];
  for (const change of changes) {
    const repeats = (earlier: Change): boolean =>
      overlapInTime(earlier, change) &&
      mayShareRoutes(earlier, change) &&
      (endAlike(earlier, change) || shareSuspect(earlier, change));
    if (!told.some(repeats)) told.push(change);
  }
  return told;
}
