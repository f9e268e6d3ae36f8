import { isOneOf } from "../base/values";
import { classifyError, type ErrorVerdict } from "./classify-error";
import { conclude, type Draft } from "./draft";
import type { ErrorEvidence } from "./error-evidence";
import { THROWN_ENDINGS, type ThrownEnding } from "./error-names";
import type { CallEvidence, Clue } from "./evidence";
import type { ErrorKind, OutcomeFields } from "./names";

const THROWN_FIELDS: Record<ThrownEnding, OutcomeFields> = {
  truncated: { finish_normalized: "length", truncated: true },
  finish_missing: { finish_normalized: "unknown", finish_missing: true },
  finish_error: { finish_normalized: "error", finish_error: true },
  refusal: { finish_normalized: "refusal", refusal: true },
};

/** The kinds that break a stream off. An error event is a signal of its own, and an abort is the caller's doing. */
const BREAKS_STREAM: readonly ErrorKind[] = ["network", "timeout", "unknown"];

export function errorClue(ending: CallEvidence, { value, rule }: Omit<Clue, "attribute">): Clue {
  return { attribute: ending.errorFrom ?? "error.type", value, rule };
}

/** The codes and numbers of an error, which hold whatever its kind. */
export function errorDetails(error: ErrorEvidence, verdict: ErrorVerdict): OutcomeFields {
  const fields: OutcomeFields = {};
  if (error.class) fields.error_class = error.class;
  if (verdict.code) fields.provider_code = verdict.code;
  if (error.status) fields.http_status = error.status;
  if (error.retryAfterMs !== undefined) fields.retry_after_ms = error.retryAfterMs;
  return fields;
}

export function applyError(draft: Draft, ending: CallEvidence, error: ErrorEvidence): void {
  const verdict = classifyError(error, ending.provider);
  const clue = errorClue(ending, verdict);
  const { fields } = draft;
  const finished = fields.finish_normalized !== "unknown" && fields.finish_raw !== "error";
  Object.assign(fields, errorDetails(error, verdict));
  // A status inside the body helps to tell the kind, but the response itself succeeded.
  if (ending.errorInReply) delete fields.http_status;
  // The AI SDK throws this when it cannot parse an answer, and a cut-off is why.
  if (fields.truncated && error.class === "AI_NoObjectGeneratedError") return;
  // It throws the same before it records anything, where the answer holds no text.
  if (error.class === "AI_NoObjectGeneratedError" && !finished && !ending.output?.answer && !ending.usage?.output) {
    conclude(draft, { empty_response: true }, { ...clue, rule: "The AI SDK throws this when no text came back." });
    return;
  }
  // The Agents SDK throws on any incomplete response. The provider did answer, and its word says how.
  if (error.phrases?.includes("response_incomplete") && (finished || verdict.meaning === "unknown")) {
    const rule = "The Agents SDK threw because the response's status was incomplete.";
    conclude(draft, finished ? { incomplete: true } : { finish_normalized: "other", incomplete: true }, {
      ...clue,
      rule,
    });
    return;
  }
  if (verdict.retryable) fields.retryable = true;

  if (isOneOf(THROWN_ENDINGS, verdict.meaning)) {
    conclude(draft, THROWN_FIELDS[verdict.meaning], clue);
    return;
  }
  conclude(draft, { finish_normalized: "error", error_kind: verdict.meaning }, clue);
  // OpenRouter sends this code in a chunk whose finish is an error.
  if (verdict.code === "provider_unavailable" && !error.status) conclude(draft, { finish_error: true }, clue);
  if (verdict.blockSource && !fields.blocked) {
    const source = ending.streamBegan ? "provider_output" : verdict.blockSource;
    conclude(draft, { blocked: true, block_source: source }, clue);
  }
  if (ending.cut && !finished && BREAKS_STREAM.includes(verdict.meaning)) {
    conclude(draft, { finish_missing: true }, ending.cut);
  } else if (ending.streamBegan && !finished && (verdict.meaning === "network" || verdict.meaning === "timeout")) {
    const rule = "The stream had begun, and the connection failed before a finish signal.";
    conclude(draft, { finish_missing: true }, { ...clue, rule });
  }
  // The conventions write `error` for a finish that never came; the provider did not say it.
  if (fields.finish_missing) delete fields.finish_error;
  else if (ending.errorInReply && !fields.blocked) conclude(draft, { finish_error: true }, clue);
}
