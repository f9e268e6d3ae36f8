import type { Clue, Reason } from "./evidence";
import type { OutcomeFields } from "./names";

/** Fields being worked out, each with the clue that set it. */
export interface Draft {
  fields: OutcomeFields;
  clues: Partial<Record<keyof OutcomeFields, Clue>>;
}

export function newDraft(): Draft {
  return { fields: {}, clues: {} };
}

export function conclude(draft: Draft, fields: OutcomeFields, clue: Clue): void {
  Object.assign(draft.fields, fields);
  for (const name in fields) draft.clues[name as keyof OutcomeFields] = clue;
}

export function reasonFor(subject: string, { attribute, value, rule }: Clue): Reason {
  return value === undefined ? { subject, attribute, rule } : { subject, attribute, value, rule };
}
