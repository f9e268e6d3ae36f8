import type { TraceFilter } from "@/lib/model/filter";
import type { TraceRow } from "@/lib/model/types";
import type { CauseKey, ErrorKind, Outcome } from "@/lib/outcome/names";
import { OUTCOME_INFO } from "@/lib/outcome/names";

export interface RowChip {
  outcome: Outcome;
  count: number;
  /** Set when every failure of the trace is of one kind. */
  errorKind?: ErrorKind;
  cause?: CauseKey;
}

export function causeOfOutcome(outcome: Outcome, errorKind?: ErrorKind): CauseKey | undefined {
  return outcome === "failed" ? errorKind : OUTCOME_INFO[outcome].cause;
}

/** In their fixed order, except that what the list is filtered by comes first and so is never folded away. */
export function rowChips(row: TraceRow, filter: TraceFilter): RowChip[] {
  const kinds = row.errorKinds.filter((kind) => kind !== "cancelled");
  const leadingKind = kinds.find((kind) => kind === row.focus?.errorKind) ?? kinds[0];
  const chips = [...row.chips, ...row.marks].map((outcome) => ({
    outcome,
    count: row.outcomeCounts[outcome] ?? 1,
    errorKind: kinds.length === 1 ? leadingKind : undefined,
    cause: causeOfOutcome(outcome, leadingKind),
  }));
  const wanted = new Set<string | undefined>([...filter.outcome, ...filter.cause, ...filter.error_kind]);
  const rank = ({ outcome, cause }: RowChip): number => (wanted.has(outcome) || wanted.has(cause) ? 0 : 1);
  return chips.sort((a, b) => rank(a) - rank(b));
}
