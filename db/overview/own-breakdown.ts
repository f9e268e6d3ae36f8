import { ENDING_COLUMNS } from "@/lib/alerts/measurement";
import type { TraceFilter } from "@/lib/model/filter";
import { type OwnName, withValues } from "@/lib/model/own-dimensions";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { type BreakdownRow, breakdown, MOST_ROWS } from "@/lib/overview/breakdown";
import type { Focus } from "@/lib/overview/focus";
import type { QueryScope } from "../core/scope";
import { tallyEntries } from "../counts/tally";

/** Where the dimension overflowed, the stored counts only choose the rows, and those rows' own entries are counted. */
export async function ownBreakdown(
  scope: QueryScope,
  filter: TraceFilter,
  name: OwnName,
  focus: Focus,
): Promise<{ rows: BreakdownRow[]; overflowed: boolean }> {
  const options = { by: [...ENDING_COLUMNS, name], unit: focus.unit };
  const filed = await tallyEntries(scope, filter, { ...options, asFiled: true });
  const named = filed.filter((tally) => tally[name] !== OVERFLOW_VALUE);
  if (named.length === filed.length) return { rows: breakdown(filed, [name], focus), overflowed: false };
  const rows = breakdown(
    named.filter((tally) => tally[name] !== null),
    [name],
    focus,
  ).slice(0, MOST_ROWS);
  const worst = rows.flatMap(({ values }) => values[name] ?? []);
  const exact = worst.length > 0 ? await tallyEntries(scope, withValues(filter, { [name]: worst }), options) : [];
  return { rows: breakdown(exact, [name], focus), overflowed: true };
}
