import type { EndingValues } from "@/lib/alerts/measurement";
import type { Series } from "@/lib/model/entries";
import { NO_VALUE } from "@/lib/model/filter";
import type { Outcome } from "@/lib/outcome/names";
import type { Share } from "./compare";
import type { Focus } from "./focus";

export type BreakdownKey = "model" | "operation" | "service" | "release";

export interface BreakdownRow<Row = unknown> extends Share {
  /** The filter values that pick out its calls. */
  values: Partial<Record<BreakdownKey, string[]>>;
  /** `count` again, each call under its most serious outcome. */
  parts: Map<Outcome, number>;
  tallies: Row[];
}

/** A rate over a handful of calls ranks as 0, so that 1 of 2 does not come before 400 of 1,000. */
function rankOf({ count, calls }: Share): number {
  return calls >= 30 || count >= 5 ? count / calls : 0;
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
      count: 0,
      calls: 0,
      parts: new Map(),
      tallies: [],
    };
    rows.set(id, row);
    row.tallies.push(tally);
    row.calls += tally.count;
    if (!focus.matches(tally)) continue;
    const outcome = focus.outcomeOf(tally);
    row.count += tally.count;
    row.parts.set(outcome, (row.parts.get(outcome) ?? 0) + tally.count);
  }
  return [...rows]
    .sort(
      ([idA, a], [idB, b]) =>
        rankOf(b) - rankOf(a) || b.count / b.calls - a.count / a.calls || b.calls - a.calls || (idA < idB ? -1 : 1),
    )
    .map(([, row]) => row);
}
