import type { EndingValues } from "@/lib/alerts/measurement";
import type { Series } from "@/lib/model/entries";
import { NO_VALUE } from "@/lib/model/filter";
import type { PartlyKnown } from "@/lib/model/unknown";
import type { Outcome } from "@/lib/outcome/names";
import { shareOf } from "@/lib/stats/proportion";
import type { Focus } from "./focus";

export type BreakdownKey = "model" | "operation" | "service" | "release";

export interface BreakdownRow<Row = unknown> extends PartlyKnown {
  /** The filter values that pick out its calls. */
  values: Partial<Record<BreakdownKey, string[]>>;
  /** `bad` again, each call under its most serious outcome. */
  parts: Map<Outcome, number>;
  tallies: Row[];
}

/** An ending that is not known weighs as a bad rate of this much: after a clear fault, and before health. */
const UNKNOWN_WEIGHT = 0.05;

function concernOf(row: PartlyKnown): number {
  return shareOf({ ...row, bad: row.bad + UNKNOWN_WEIGHT * row.unknown });
}

/** A rate over a handful of calls ranks as 0, so that 1 of 2 does not come before 400 of 1,000. */
function rankOf(row: PartlyKnown): number {
  return row.total >= 30 || row.bad >= 5 ? concernOf(row) : 0;
}

/** The rate of the calls in focus for each value, highest first. */
export function breakdown<Key extends BreakdownKey, Row extends Pick<Series, Key> & EndingValues & { count: number }>(
  tallies: readonly Row[],
  keys: Key[],
  focus: Focus,
): BreakdownRow<Row>[] {
  const rows = new Map<string, BreakdownRow<Row>>();
  for (const tally of tallies) {
    const id = keys.map((key) => tally[key] ?? NO_VALUE).join("\0");
    const row: BreakdownRow<Row> = rows.get(id) ?? {
      values: Object.fromEntries(keys.map((key) => [key, [tally[key] ?? NO_VALUE]])),
      bad: 0,
      total: 0,
      unknown: 0,
      parts: new Map(),
      tallies: [],
    };
    rows.set(id, row);
    row.tallies.push(tally);
    row.total += tally.count;
    if (focus.mayMatch(tally)) row.unknown += tally.count;
    if (!focus.matches(tally)) continue;
    const outcome = focus.outcomeOf(tally);
    row.bad += tally.count;
    row.parts.set(outcome, (row.parts.get(outcome) ?? 0) + tally.count);
  }
  return [...rows]
    .sort(
      ([idA, a], [idB, b]) =>
        rankOf(b) - rankOf(a) || concernOf(b) - concernOf(a) || b.total - a.total || (idA < idB ? -1 : 1),
    )
    .map(([, row]) => row);
}
