import { CHIPS, type Chip, MARKS, type Mark, OUTCOMES, type Outcome } from "@/lib/outcome/names";

/** A set of outcomes as stored: one bit for each, by its position in OUTCOMES. */
export function outcomeBits(outcomes: readonly Outcome[]): number {
  let bits = 0;
  for (const outcome of outcomes) bits |= 1 << OUTCOMES.indexOf(outcome);
  return bits;
}

export function outcomesOf(bits: number): Outcome[] {
  return OUTCOMES.filter((_, position) => bits & (1 << position));
}

export function chipsAndMarksOf(bits: number): { chips: Chip[]; marks: Mark[] } {
  const outcomes = outcomesOf(bits);
  return {
    chips: CHIPS.filter((chip) => outcomes.includes(chip)),
    marks: MARKS.filter((mark) => outcomes.includes(mark)),
  };
}

/** Most serious first. A chip leads, since it says more than the failure that may come with it. */
export const OUTCOMES_BY_SEVERITY: readonly Outcome[] = [
  ...CHIPS,
  ...MARKS.filter((mark) => mark !== "cancelled" && mark !== "not_reported"),
  "cancelled",
  "not_reported",
  "ok",
];

export function worstOutcome(bits: number): Outcome {
  return OUTCOMES_BY_SEVERITY.find((outcome) => bits & outcomeBits([outcome])) ?? "ok";
}
