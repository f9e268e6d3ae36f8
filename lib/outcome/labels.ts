import type { BlockSource, CauseKey, ErrorKind, Outcome } from "./names";

interface OutcomeLabel {
  label: string;
  hint: string;
  /** The page of fix steps, where the outcome alone decides it. */
  cause?: CauseKey;
}

export const OUTCOME_LABELS: Record<Outcome, OutcomeLabel> = {
  ok: { label: "OK", hint: "Every call reported a normal ending" },
  truncated: { label: "Truncated", hint: "The answer hit the output limit", cause: "output_truncated" },
  blocked: { label: "Blocked", hint: "The provider stopped the prompt or the answer", cause: "provider_refusal" },
  refusal: { label: "Refusal", hint: "The model declined", cause: "provider_refusal" },
  empty_response: { label: "Empty response", hint: "Neither text nor a tool call came back", cause: "empty_response" },
  stream_cut: { label: "Stream cut", hint: "The stream ended with no finish signal", cause: "stream_incomplete" },
  failed: { label: "Failed", hint: "A call, embedding or tool ended in an error" },
  guardrail: {
    label: "Your guardrail",
    hint: "The application's own guardrail blocked it",
    cause: "guardrail_blocked",
  },
  finish_error: { label: "Finish error", hint: "The provider reported an error as the finish", cause: "finish_error" },
  incomplete: { label: "Incomplete", hint: "The turn was paused or ended early", cause: "turn_incomplete" },
  cancelled: { label: "Cancelled", hint: "The caller stopped the request", cause: "cancelled" },
  likely_truncated: {
    label: "Likely truncated",
    hint: "No cut-off was reported, yet the output reached the limit",
    cause: "output_truncated",
  },
  not_reported: { label: "Not reported", hint: "The sender did not record how this call ended" },
  tool_after_cutoff: {
    label: "Tool ran after cut-off",
    hint: "A half-written tool call was run anyway",
    cause: "tool_after_cutoff",
  },
  tool_call_dropped: {
    label: "Tool call dropped",
    hint: "The model asked for a tool and nothing followed",
    cause: "tool_call_dropped",
  },
  pause_abandoned: { label: "Pause abandoned", hint: "A paused turn was never resumed", cause: "pause_abandoned" },
  declined_retried: {
    label: "Declined, then retried",
    hint: "A declined request was sent again unchanged",
    cause: "declined_retried",
  },
};

export const ERROR_KIND_LABELS: Record<ErrorKind, string> = {
  rate_limit: "Rate limit",
  quota: "Quota",
  timeout: "Timeout",
  network: "Network",
  auth: "Auth",
  invalid_request: "Invalid request",
  context_length: "Context length",
  content_filter: "Content filter",
  model_not_found: "Model not found",
  not_found: "Not found",
  overloaded: "Overloaded",
  server_error: "Server error",
  cancelled: "Cancelled",
  guardrail_blocked: "Guardrail",
  tool_error: "Tool error",
  unknown: "Failed",
};

export const CAUSE_LABELS: Record<CauseKey, string> = {
  auth: "Credentials rejected",
  cancelled: "Cancelled by the caller",
  content_filter: "Rejected by a content filter",
  context_length: "Input too long",
  declined_retried: OUTCOME_LABELS.declined_retried.label,
  empty_response: "Empty response",
  finish_error: "Finished with an error",
  guardrail_blocked: "Blocked by your guardrail",
  invalid_request: "Invalid request",
  model_not_found: "Model not found",
  network: "Connection failed",
  not_found: "Resource not found",
  output_truncated: "Output cut off",
  overloaded: "Provider overloaded",
  pause_abandoned: OUTCOME_LABELS.pause_abandoned.label,
  provider_refusal: "Declined or blocked",
  quota: "Out of quota or credit",
  rate_limit: "Rate limited",
  server_error: "Provider error",
  stream_incomplete: "Stream cut",
  timeout: "Timed out",
  tool_after_cutoff: OUTCOME_LABELS.tool_after_cutoff.label,
  tool_call_dropped: OUTCOME_LABELS.tool_call_dropped.label,
  tool_error: "Tool failed",
  turn_incomplete: "Turn paused or unfinished",
  unknown: "Unclassified failure",
};

export const BLOCK_SOURCE_LABELS: Record<BlockSource, string> = {
  provider_output: "Provider, on the answer",
  provider_prompt: "Provider, on the prompt",
  zespan_guardrail: "Your guardrail",
};
