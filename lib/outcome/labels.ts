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

export const BLOCK_SOURCE_LABELS: Record<BlockSource, string> = {
  provider_output: "Provider, on the answer",
  provider_prompt: "Provider, on the prompt",
  zespan_guardrail: "Your guardrail",
};
