import { type Cause, CHIPS, type Chip, type Mark, type OutcomeFields } from "./names";
import { OUTCOME_TABLE } from "./table";

function isGuardrailBlock(fields: OutcomeFields): boolean {
  return fields.blocked === true && fields.block_source === "zespan_guardrail";
}

export function chipsOf(fields: OutcomeFields): Chip[] {
  return CHIPS.filter((chip) => OUTCOME_TABLE[chip].when(fields));
}

/** The marks that one span's fields decide. `reachedLimit` says that its output tokens reached its limit. */
export function marksOf(fields: OutcomeFields, reachedLimit = false): Mark[] {
  const marks: Mark[] = [];
  const kind = fields.error_kind;
  if (kind) marks.push(kind === "cancelled" ? "cancelled" : "failed");
  if (isGuardrailBlock(fields) || kind === "guardrail_blocked") marks.push("guardrail");
  if (marks.length || chipsOf(fields).length) return marks;

  if (fields.finish_error) marks.push("finish_error");
  if (fields.incomplete) marks.push("incomplete");
  if (reachedLimit && !fields.finish_error) marks.push("likely_truncated");
  if (!marks.length && fields.finish_normalized === "unknown") marks.push("not_reported");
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
