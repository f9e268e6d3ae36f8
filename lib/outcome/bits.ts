import { CHIPS, type Chip, MARKS, type Mark, OUTCOMES, type Outcome } from "./names";

/** Stored history is read by these numbers, so none may change or be used again. The columns hold bits 0 to 30. */
const BIT: Record<Outcome, number> = {
  ok: 0,
  truncated: 1,
  blocked: 2,
  refusal: 3,
  empty_response: 4,
  stream_cut: 5,
  failed: 6,
  guardrail: 7,
  finish_error: 8,
  incomplete: 9,
  cancelled: 10,
  likely_truncated: 11,
  not_reported: 12,
  tool_after_cutoff: 13,
  tool_call_dropped: 14,
  pause_abandoned: 15,
  declined_retried: 16,
};

/** A set of outcomes as stored: one bit for each. */
export function outcomeBits(outcomes: readonly Outcome[]): number {
  let bits = 0;
  for (const outcome of outcomes) bits |= 1 << BIT[outcome];
  return bits;
}

export function outcomesOf(bits: number): Outcome[] {
  return OUTCOMES.filter((outcome) => bits & (1 << BIT[outcome]));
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
