import type { EndingValues } from "@/lib/alerts/measurement";
import { groupBy } from "@/lib/base/group-by";
import type { Series } from "@/lib/model/entries";
import { NO_VALUE } from "@/lib/model/filter";
import type { OwnName } from "@/lib/model/own-dimensions";
import { type PartlyKnown, partlyKnown, unknownShareOf } from "@/lib/model/unknown";
import type { Outcome } from "@/lib/outcome/names";
import { shareOf } from "@/lib/stats/proportion";
import { type Counted, sumCounted } from "@/lib/stats/weights";
import type { Focus } from "./focus";

export type BreakdownKey = "model" | "operation" | "service" | "release" | OwnName;

export const MOST_ROWS = 30;

export interface BreakdownRow<Row = unknown> extends PartlyKnown {
  /** The filter values that pick out its calls. */
  values: Partial<Record<BreakdownKey, string[]>>;
  /** `bad` again, each call under its most serious outcome. */
  parts: Map<Outcome, Counted>;
  tallies: Row[];
}

/** An ending that is not known weighs as a bad rate of this much: after a clear fault, and before health. */
const UNKNOWN_WEIGHT = 0.05;

function concernOf(row: PartlyKnown): number {
  return shareOf(row) + UNKNOWN_WEIGHT * unknownShareOf(row);
}

/** A rate over a handful of calls ranks as 0, so that 1 of 2 does not come before 400 of 1,000. */
function rankOf(row: PartlyKnown): number {
  return row.total >= 30 || row.bad >= 5 ? concernOf(row) : 0;
}

/** The rate of the calls in focus for each value, highest first. */
export function breakdown<Key extends BreakdownKey, Row extends Pick<Series, Key> & EndingValues & Counted>(
  tallies: readonly Row[],
  keys: Key[],
  focus: Focus,
): BreakdownRow<Row>[] {
  const groups = groupBy(tallies, (tally) => keys.map((key) => tally[key] ?? NO_VALUE).join("\0"));
  const rows = [...groups].map(([id, own]): [string, BreakdownRow<Row>] => {
    const bad = own.filter(focus.matches);
    const parts = new Map<Outcome, Counted>();
    for (const [outcome, alike] of groupBy(bad, focus.outcomeOf)) parts.set(outcome, sumCounted(alike));
    const values = Object.fromEntries(keys.map((key) => [key, [String(own[0][key] ?? NO_VALUE)]]));
    return [id, { values, ...partlyKnown(bad, own.filter(focus.mayMatch), own), parts, tallies: own }];
  });
  return rows
    .sort(
      ([idA, a], [idB, b]) =>
        rankOf(b) - rankOf(a) || concernOf(b) - concernOf(a) || b.total - a.total || (idA < idB ? -1 : 1),
    )
    .map(([, row]) => row);
}
