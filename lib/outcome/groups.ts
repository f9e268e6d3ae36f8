import { CHIPS, MISHANDLING_MARKS, OUTCOMES, type Outcome, TROUBLE_MARKS } from "./names";

export const LEADING_OUTCOMES: readonly Outcome[] = [...CHIPS, "failed"];

const NAMED: Record<string, readonly Outcome[]> = {
  "Agent trouble": TROUBLE_MARKS,
  Mishandled: MISHANDLING_MARKS,
  "Not known": ["likely_truncated", "not_reported"],
};

const placed = [LEADING_OUTCOMES, ...Object.values(NAMED)].flat();

/** Every outcome that does not lead, once. */
export const OUTCOME_GROUPS = { ...NAMED, "OK and others": OUTCOMES.filter((one) => !placed.includes(one)) };
