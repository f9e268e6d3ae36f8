import { isOneOf } from "../base/values";
import { classifyError } from "./classify-error";
import { conclude, type Draft, newDraft, reasonFor } from "./draft";
import { THROWN_ENDINGS } from "./error-names";
import { type CallEvidence, OUTPUT_TOKENS_ATTRIBUTE, type Reason } from "./evidence";
import { isTelling, MEANINGS, worstFinish } from "./finish-words";
import { applyError, errorClue, errorDetails } from "./from-error";
import { applyFinish, stoppedAtLimit } from "./from-finish";
import { applyEmptiness } from "./from-output";
import { applyStated, applyStatedFinish, applyStatedKind } from "./from-stated";
import type { Cause, Chip, Mark, OutcomeFields } from "./names";
import { OUTCOME_INFO } from "./names";
import { type CallSigns, causeOf, chipsOf, marksOf } from "./verdict";

export interface Classification {
  outcome: OutcomeFields;
  chips: Chip[];
  marks: Mark[];
  cause: Cause | null;
  reasons: Reason[];
  /** A well-formed finish word that is not in the vocabulary. */
  unknownFinishWord?: string;
}

function settle({ fields, clues }: Draft, ending: CallEvidence, signs: CallSigns = {}): Classification {
  const chips = chipsOf(fields);
  const marks = marksOf(fields, signs);
  const reasons: Reason[] = [];
  for (const subject of [...chips, ...marks]) {
    if (subject === "likely_truncated") {
      const rule = `No truncation was reported, yet the output reached the limit of ${ending.maxTokens} tokens.`;
      reasons.push({ subject, attribute: OUTPUT_TOKENS_ATTRIBUTE, value: String(ending.usage?.output), rule });
      continue;
    }
    const clue = clues[OUTCOME_INFO[subject].field ?? "error_kind"] ?? clues.error_kind;
    if (clue) reasons.push(reasonFor(subject, clue));
  }
  if (!reasons.length && clues.finish_normalized) reasons.push(reasonFor("finish_normalized", clues.finish_normalized));
  return { outcome: fields, chips, marks, cause: causeOf(fields), reasons };
}

function applyStreamEnd(draft: Draft, { aborted, cut }: CallEvidence): void {
  if (aborted) conclude(draft, { finish_normalized: "error", error_kind: "cancelled" }, aborted);
  else if (cut) conclude(draft, { finish_normalized: "unknown", finish_missing: true }, cut);
}

/** From what is known of a call's ending to its fields, chips, marks and cause. */
export function classifyCall(ending: CallEvidence): Classification {
  const { stated } = ending;
  const draft = newDraft();
  const worst = worstFinish(stated?.finish_raw ? [stated.finish_raw] : ending.finish, ending.provider);
  if (ending.attempt !== undefined) draft.fields.attempt = ending.attempt;

  if (stated?.finish_normalized) {
    applyStatedFinish(draft, ending, stated.finish_normalized, worst);
    applyStated(draft, stated);
  } else {
    applyFinish(draft, ending, worst);
    if (ending.error) applyError(draft, ending, ending.error);
    else if (!stated?.finish_raw) applyStreamEnd(draft, ending);
    if (stated) {
      applyStatedKind(draft, stated);
      applyStated(draft, stated);
    }
    applyEmptiness(draft, ending, worst);
  }

  const result = settle(draft, ending, {
    reachedLimit: stoppedAtLimit(ending, worst?.word),
    isVague: !worst || !isTelling(worst.meaning),
  });
  if (worst?.meaning === MEANINGS.unlisted && !ending.promptBlocked) result.unknownFinishWord = worst.word;
  return result;
}

/** A step that is not a call has no finish. It can fail, and it keeps whatever its sender stated. */
export function classifyStep(ending: CallEvidence, step: "tool" | "embedding" | "other"): Classification {
  const draft = newDraft();
  const { error, stated } = ending;
  if (error && step !== "other") {
    const verdict = classifyError(error, ending.provider);
    Object.assign(draft.fields, errorDetails(error, verdict));
    if (step === "tool" && verdict.meaning !== "cancelled") {
      const rule = "The tool's span ended in an error.";
      conclude(draft, { error_kind: "tool_error" }, errorClue(ending, { value: error.class, rule }));
    } else {
      const kind = isOneOf(THROWN_ENDINGS, verdict.meaning) ? "unknown" : verdict.meaning;
      conclude(draft, { error_kind: kind }, errorClue(ending, verdict));
      if (verdict.retryable) draft.fields.retryable = true;
    }
  }
  if (stated) applyStated(draft, stated);
  return settle(draft, ending);
}
