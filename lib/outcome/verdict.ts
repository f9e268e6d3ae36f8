import { type Cause, CHIPS, type Chip, type Mark, type OutcomeFields } from "./names";
import { OUTCOME_TABLE } from "./table";

function isGuardrailBlock(fields: OutcomeFields): boolean {
  return fields.blocked === true && fields.block_source === "zespan_guardrail";
}

export function chipsOf(fields: OutcomeFields): Chip[] {
  return CHIPS.filter((chip) => OUTCOME_TABLE[chip].when(fields));
}

/** What a call's fields leave out. */
export interface CallSigns {
  /** Its output tokens reached its limit. */
  reachedLimit?: boolean;
  /** It has no finish word that says how it ended. */
  isVague?: boolean;
}

/** The marks that one span decides. */
export function marksOf(fields: OutcomeFields, { reachedLimit, isVague }: CallSigns): Mark[] {
  const marks: Mark[] = [];
  const kind = fields.error_kind;
  if (kind) marks.push(kind === "cancelled" ? "cancelled" : "failed");
  if (isGuardrailBlock(fields) || kind === "guardrail_blocked") marks.push("guardrail");
  if (marks.length || chipsOf(fields).length) return marks;

  if (fields.finish_error) marks.push("finish_error");
  if (fields.incomplete) marks.push("incomplete");
  if (reachedLimit && !fields.finish_error) marks.push("likely_truncated");
  const finish = fields.finish_normalized;
  if (!marks.length && (finish === "unknown" || (finish === "other" && isVague))) marks.push("not_reported");
  return marks;
}

/** An outcome is the cause only when nothing more exact is known, so the first line that fits wins. */
export function causeOf(fields: OutcomeFields): Cause | null {
  if (fields.error_kind && fields.error_kind !== "unknown") return fields.error_kind;
  if (isGuardrailBlock(fields)) return "guardrail_blocked";
  if (fields.refusal || fields.blocked) return "provider_refusal";
  if (fields.truncated) return "output_truncated";
  if (fields.finish_missing) return "stream_incomplete";
  const [chip] = chipsOf(fields);
  if (chip) return OUTCOME_TABLE[chip].cause;
  if (fields.finish_error) return "finish_error";
  if (fields.incomplete) return "turn_incomplete";
  return fields.error_kind ?? null;
}
