import { isOneOf } from "../base/values";
import { classifyError, isRetryableKind } from "./classify-error";
import { conclude, type Draft } from "./draft";
import { THROWN_ENDINGS } from "./error-names";
import type { CallEvidence, Clue } from "./evidence";
import { STATED_PREFIX } from "./fields";
import type { WorstFinish } from "./finish-words";
import { errorClue, errorDetails } from "./from-error";
import type { Finish, OutcomeFields } from "./names";

const IMPLIED: Partial<Record<Finish, OutcomeFields>> = {
  length: { truncated: true },
  content_filter: { blocked: true, block_source: "provider_output" },
  refusal: { refusal: true },
};

function statedClue(name: string, value: unknown): Clue {
  return { attribute: STATED_PREFIX + name, value: String(value), rule: "The sender stated this itself." };
}

export function applyStated(draft: Draft, stated: OutcomeFields): void {
  Object.assign(draft.fields, stated);
  for (const [name, value] of Object.entries(stated))
    draft.clues[name as keyof OutcomeFields] = statedClue(name, value);
}

/** A sender that states the finish saw the whole ending, so no flag is derived beyond those the finish implies. */
export function applyStatedFinish(
  draft: Draft,
  ending: CallEvidence,
  finish: Finish,
  worst: WorstFinish | undefined,
): void {
  const clue = statedClue("finish_normalized", finish);
  conclude(draft, IMPLIED[finish] ?? {}, clue);
  if (worst?.meaning.finish === finish) draft.fields.finish_raw = worst.word;
  if (finish !== "error") return;

  const { error, stated } = ending;
  if (error) {
    const verdict = classifyError(error, ending.provider);
    Object.assign(draft.fields, errorDetails(error, verdict));
    if (!stated?.finish_error && !isOneOf(THROWN_ENDINGS, verdict.meaning)) {
      conclude(draft, { error_kind: verdict.meaning }, errorClue(ending, verdict));
    }
  }
  if (!draft.fields.error_kind && !stated?.error_kind) conclude(draft, { finish_error: true }, clue);
}

/** What a stated kind implies, where the sender left the finish to us. */
export function applyStatedKind(draft: Draft, { error_kind: kind }: OutcomeFields): void {
  if (!kind) return;
  const clue = statedClue("error_kind", kind);
  if (draft.fields.error_kind !== kind) {
    delete draft.fields.retryable;
    if (isRetryableKind(kind)) draft.fields.retryable = true;
  }
  if (kind === "cancelled") delete draft.fields.finish_missing;
  conclude(draft, { finish_normalized: "error" }, clue);
  if (kind === "content_filter" && !draft.fields.blocked) {
    conclude(draft, { blocked: true, block_source: "provider_prompt" }, clue);
  }
}
