import type { TraceFilter } from "@/lib/model/filter";
import type { TraceRow } from "@/lib/model/types";
import { ENDING_INFO, type RunEnding } from "@/lib/outcome/endings";
import { type CauseKey, ERROR_KINDS, type ErrorKind, OUTCOME_INFO, type Outcome } from "@/lib/outcome/names";
import { causeOfOutcome, endingFix } from "./ending-fix";

export interface RowChip {
  outcome: Outcome;
  count: number;
  errorKind?: ErrorKind;
  cause?: CauseKey;
}

interface RowEnding extends Omit<RowChip, "outcome"> {
  ending: RunEnding;
}

export interface RowOutcomes {
  /** Null for a trace that is no run, or not yet finished. */
  lead: RowEnding | null;
  /** All that the ending does not say. What the list is filtered by comes first, and so is never folded away. */
  chips: RowChip[];
  /** Some span has an error status that neither the ending nor a chip explains. */
  unexplained: boolean;
}

/** These leave a span's error status to be explained by something else. */
const WITHOUT_ERROR: readonly RunEnding[] = ["answered", "ended_on_tool", "unknown"];

/** In their fixed order, with one for each kind of failure. */
function allChips({ chips, marks, outcomeCounts, failureCounts }: TraceRow): RowChip[] {
  const kinds = ERROR_KINDS.filter((kind) => failureCounts[kind]);
  return [...chips, ...marks].flatMap((outcome): RowChip[] =>
    outcome === "failed" && kinds.length > 0
      ? kinds.map((kind) => ({ outcome, count: failureCounts[kind] ?? 1, errorKind: kind, cause: kind }))
      : [{ outcome, count: outcomeCounts[outcome] ?? 1, cause: causeOfOutcome(outcome) }],
  );
}

function repeats({ outcome, errorKind = "unknown" }: RowChip, ending: RunEnding, kind: ErrorKind = "unknown"): boolean {
  // These two only borrow the look of a mark that says something else.
  if (ending === "ended_on_tool" || ending === "waiting") return false;
  return outcome === ENDING_INFO[ending].drawnAs && (outcome !== "failed" || errorKind === kind);
}

export function rowOutcomes(row: TraceRow, filter: TraceFilter): RowOutcomes {
  const ending = row.running ? null : row.ending;
  const errorKind = row.deciding?.errorKind ?? undefined;
  const all = allChips(row);
  const repeated = ending ? all.find((chip) => repeats(chip, ending, errorKind)) : undefined;
  const wanted = new Set<string | undefined>([...filter.outcome, ...filter.cause, ...filter.error_kind]);
  const rank = ({ outcome, cause }: RowChip): number =>
    wanted.has(outcome) || wanted.has(cause) ? 0 : OUTCOME_INFO[outcome].severity > 1 ? 1 : 2;
  return {
    lead: ending && {
      ending,
      errorKind,
      count: repeated?.count ?? 1,
      cause: endingFix(ending, row.marks, row.deciding),
    },
    chips: all.filter((chip) => chip !== repeated).sort((a, b) => rank(a) - rank(b)),
    unexplained:
      row.errored &&
      (!ending || WITHOUT_ERROR.includes(ending)) &&
      all.every(({ outcome }) => outcome === "not_reported"),
  };
}
