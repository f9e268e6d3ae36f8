import { CHIPS, type Chip, MARKS, type Mark, OUTCOME_INFO, OUTCOMES, type Outcome } from "./names";

/** A set of outcomes as stored: one bit for each. */
export function outcomeBits(outcomes: readonly Outcome[]): number {
  let bits = 0;
  for (const outcome of outcomes) bits |= 1 << OUTCOME_INFO[outcome].bit;
  return bits;
}

export function outcomesOf(bits: number): Outcome[] {
  return OUTCOMES.filter((outcome) => bits & (1 << OUTCOME_INFO[outcome].bit));
}

export function chipsAndMarksOf(bits: number): { chips: Chip[]; marks: Mark[] } {
  const outcomes = outcomesOf(bits);
  return {
    chips: CHIPS.filter((chip) => outcomes.includes(chip)),
    marks: MARKS.filter((mark) => outcomes.includes(mark)),
  };
}

/** Most serious first. */
export const OUTCOMES_BY_SEVERITY: readonly Outcome[] = [...OUTCOMES].sort(
  (a, b) => OUTCOME_INFO[b].severity - OUTCOME_INFO[a].severity,
);

export type CallOutcome = Chip | Mark | "clean";

/** A span's most serious chip or mark. `ok` is not among them, since it is said of a trace. */
export function worstOutcome(bits: number): CallOutcome {
  return (
    OUTCOMES_BY_SEVERITY.find(
      (outcome): outcome is Chip | Mark => outcome !== "ok" && (bits & outcomeBits([outcome])) !== 0,
    ) ?? "clean"
  );
}

/** The outcome whose icon and colour a call is drawn in. */
export function drawnAs(outcome: CallOutcome): Outcome {
  return outcome === "clean" ? "ok" : outcome;
}

const OK = outcomeBits(["ok"]);

export function hasNoChipOrMark({ outcomes }: { outcomes: number }): boolean {
  return (outcomes & ~OK) === 0;
}
