import { fromKeys } from "../base/tables";
import {
  type BlockSource,
  CAUSE_KEYS,
  type CauseKey,
  ERROR_KINDS,
  type ErrorKind,
  OUTCOME_INFO,
  OUTCOMES,
} from "./names";

/** The kinds of Failed. The other error kinds are outcomes, and are named as those. */
const FAILURE_LABELS: Partial<Record<CauseKey, string>> = {
  rate_limit: "Rate limit",
  quota: "Quota exceeded",
  timeout: "Timeout",
  network: "Network error",
  auth: "Auth error",
  invalid_request: "Invalid request",
  context_length: "Context length",
  content_filter: "Content filter",
  model_not_found: "Model not found",
  not_found: "Not found",
  overloaded: "Overloaded",
  server_error: "Server error",
  tool_error: "Tool error",
  unknown: "Unclassified failure",
};

/** A fix has the name of the outcomes that lead to it. Likely truncated only borrows the fix of Truncated. */
function fixLabel(cause: CauseKey): string {
  const outcomes = OUTCOMES.filter(
    (outcome) => outcome !== "likely_truncated" && OUTCOME_INFO[outcome].cause === cause,
  );
  return FAILURE_LABELS[cause] ?? outcomes.map((outcome) => OUTCOME_INFO[outcome].label).join(" or ");
}

export const CAUSE_LABELS: Record<CauseKey, string> = fromKeys(CAUSE_KEYS, fixLabel);

/** What a failure is called in place of "Failed", where its kind says more than its other chips. */
export const ERROR_KIND_LABELS: Record<ErrorKind, string> = fromKeys(ERROR_KINDS, (kind) =>
  kind === "unknown" || kind === "guardrail_blocked" ? OUTCOME_INFO.failed.label : CAUSE_LABELS[kind],
);

export const BLOCK_SOURCE_LABELS: Record<BlockSource, string> = {
  provider_output: "Provider, on the answer",
  provider_prompt: "Provider, on the prompt",
  zespan_guardrail: OUTCOME_INFO.guardrail.label,
};
